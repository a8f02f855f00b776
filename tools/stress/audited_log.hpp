#pragma once

#include <tock/tock.hpp>

#include "core_engine.hpp"
#include "dice.hpp"

#include <optional>
#include <string>
#include <vector>

namespace tock::stress {

/// Records a world, and hashes a full copy of it at each record. So it shows a change that the log has missed.
class AuditedLog final : detail::Listener {
 public:
  /// The dice choose the key interval, and between a file and a flight recorder that keeps everything.
  AuditedLog(World& world, std::string path, bool inputs_only, Dice& dice);
  ~AuditedLog() override;

  /// Ends the log. Then it plays it forward, backward and by seeking, and replays its commands without the game's code.
  void finish_and_check();

 private:
  struct State {
    std::uint64_t tick;
    std::uint64_t strict_hash;
    std::uint64_t tick_hash;
  };

  void note(const detail::ChangeRecord& /*note*/) noexcept override {}
  void note_despawn(std::span<const Cell> /*doomed*/) noexcept override {}
  void note_rejection(const Error& /*error*/) noexcept override {}
  void note_edit(Entity /*entity*/, const ComponentType& /*type*/, bool /*seen*/) noexcept override {}
  void settle_edits() noexcept override {}
  void tick_ended() noexcept override { add_state(); }
  void restored(bool /*from_snapshot*/) noexcept override { add_state(); }
  void world_ends() noexcept override {}
  std::optional<Error> take_failure() override { return std::nullopt; }

  void add_state();
  void check_at(const Playback& log, std::size_t record) const;
  void check_moves(Playback& log) const;
  void check_command_replay() const;

  detail::Engine* engine_;
  std::string path_;
  bool inputs_only_;
  bool is_in_memory_;
  Dice* dice_;
  std::optional<Recording> recording_;
  std::vector<State> states_;
};

}  // namespace tock::stress

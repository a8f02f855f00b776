#pragma once

#include <tock/commands/verify.hpp>

#include "external/intake.hpp"
#include "format/log_reader.hpp"
#include "recording/log_recorder.hpp"
#include "recording/tick_hasher.hpp"

#include <deque>
#include <limits>

namespace tock::detail {

/// Runs a game through a log's frames, from the one that the reader stands on, and holds each state against the log's.
class Verifier final : LogRecorder, LoggedInputs {
 public:
  static constexpr std::uint64_t last_frame = std::numeric_limits<std::uint64_t>::max();

  /// The reader must stand on a state. The verifier goes no further than the frame with the sequence number `last`.
  Verifier(World& world, LogReader& log, const Callback<World&>& step, std::uint64_t last = last_frame);
  ~Verifier() override;

  /// Gives the world the reader's state.
  void start();
  /// Goes on up to the frame with this sequence number, unless something stops it. False if something has.
  bool run_to(std::uint64_t sequence);
  /// Runs the tick in which the log ends, if it was never closed.
  void run_unfinished_tick();

  [[nodiscard]] Result<Comparison> outcome() const;

 private:
  struct Kept {
    std::uint64_t strict_hash = 0;
    std::uint64_t tick_hash = 0;
    Snapshot snapshot;
  };

  void fail(ErrorCode code, const char* cause) noexcept;
  void run_tick();
  void go_back();
  void compare(bool after_tick);
  void report_difference(bool after_tick);
  void keep_snapshot(std::uint64_t strict_hash, std::uint64_t tick_hash);

  bool apply() override;
  void tick_ended() noexcept override;
  void restored(bool from_snapshot) noexcept override;
  void world_ends() noexcept override;
  std::optional<Error> take_failure() override { return std::nullopt; }

  World& world_;
  Intake& intake_;
  LogReader& log_;
  const Callback<World&>& step_;
  bool uses_tick_hashes_;
  std::optional<std::uint64_t> depth_;
  std::deque<Kept> kept_;
  TickHasher hasher_;
  RecordedState actual_;
  std::unique_ptr<LogReader::Unfinished> unfinished_;
  Comparison comparison_;
  bool awaits_tick_ = false;
  bool awaits_restore_ = false;
};

}  // namespace tock::detail

#pragma once

#include <tock/core/world.hpp>

#include "buffers/arena.hpp"
#include "buffers/ids.hpp"
#include "buffers/recorder.hpp"
#include "reports.hpp"

#include <array>
#include <limits>

namespace tock::detail {

/// The first-in, first-out queue of the commands that hooks record.
class HookQueue final : public HookCommands {
 public:
  HookQueue(Pipeline& pipeline, Reports& reports, BlockPool& pool, const WorldOptions& options) noexcept;

  /// What a hook records into.
  [[nodiscard]] Commands& commands() noexcept {
    pipeline_->hooks_recorded = true;
    return queue_.tape().size() <= budget_ ? queue_ : emptied_surplus();
  }

  void drain(std::size_t living) override;
  void abandon() noexcept override;

  /// Gives its memory back to the pool. It must be empty.
  void shrink() noexcept;

  /// While a log's commands are replayed, which include those that the game's hooks recorded.
  bool applies_only_local = false;

 private:
  static constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

  [[nodiscard]] Recorder& emptied_surplus() noexcept;
  [[nodiscard]] std::size_t budget_for(std::size_t living) const noexcept;

  Pipeline* pipeline_;
  Reports* reports_;
  std::size_t fixed_budget_;
  std::size_t budget_per_entity_;
  std::size_t most_living_;  ///< With more, the budget would overflow.
  std::size_t budget_ = unlimited;

  // It is drained a generation at a time: hooks record into one arena while the other's commands are applied.
  std::array<Arena, 2> arenas_;
  Arena surplus_arena_;
  std::size_t recording_arena_ = 0;
  HookIds ids_;
  Recorder queue_{arenas_[0], ids_};
  Recorder surplus_{surplus_arena_, ids_};  ///< Takes what is sure to be past the budget, so memory stays bounded.
};

}  // namespace tock::detail

#pragma once

#include "bound_system.hpp"
#include "misuse_checks.hpp"

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace tock::detail {

/// A contiguous run of one system's rows, or the whole of a whole system.
struct Lane {
  BoundSystem* system;
  std::uint32_t index;   ///< Among its system's.
  std::uint32_t stream;  ///< Zero if the system cannot record. With `Parallel` it also has the `max_lanes` after this.
  RunList commands{};
  std::vector<Error> failures{};  ///< What its system has returned.
};

/// Systems that may overlap. A wave starts when the one before it has ended.
struct Wave {
  std::vector<BoundSystem*> conditions;
  std::vector<BoundSystem*> systems;
  std::vector<Lane*> shared;  ///< For any thread.
  std::vector<Lane*> pinned;
  double seconds =
      std::numeric_limits<double>::infinity();  ///< The work in the shared lanes, when it was last measured.
};

/// The systems between two applies, or one exclusive system after its conditions.
struct Stage {
  /// Cuts the lanes again, if the world's structure has changed.
  [[nodiscard]] Result<void> update(const Engine& engine) {
    if (cut_for_ == engine.structure_version) return {};
    return cut_lanes(engine);
  }

  /// Whether it holds only start-up systems that have run.
  [[nodiscard]] bool is_spent() const noexcept;

  std::vector<BoundSystem*> members;  ///< In schedule order.
  BoundSystem* exclusive = nullptr;
  bool at_startup = false;
  bool may_fail = false;  ///< Whether one of its systems returns a `Result`.
  std::vector<Wave> waves;
  std::vector<Lane> lanes;  ///< In schedule order, which is the order of their commands.
  std::uint32_t streams = 0;
  std::uint32_t game_streams = 0;  ///< Those of the lanes that are the same on every machine. They come first.

 private:
  [[nodiscard]] Result<void> cut_lanes(const Engine& engine);
  [[nodiscard]] Result<void> list_lanes();
  [[nodiscard]] Result<void> deal_streams(bool to_local_lanes);

  std::optional<std::uint64_t> cut_for_;
  std::vector<std::size_t> lane_counts_;  ///< By member, as `lanes` has them. Empty if those are out of date.
};

/// The part of a plan that is the same in every world.
struct ScheduleLayout {
  std::vector<Step> steps;
  std::vector<std::size_t> waves;  ///< By step: its wave within its stage.
};

/// A schedule worked out for one world: its stages, which systems may overlap, and how their rows are cut into lanes.
class TickPlan {
 public:
  [[nodiscard]] static Result<std::unique_ptr<TickPlan>> make(std::shared_ptr<const ScheduleLayout> layout,
                                                              const ScheduleOptions& options, Engine& engine);

  /// False once the schedule has been edited, or the plan's world has moved or must be bound again.
  [[nodiscard]] bool is_current(const ScheduleLayout& layout, const Engine& engine) const noexcept {
    return layout_.get() == &layout && world_ == engine.owner && binding_version_ == engine.binding_version;
  }

  [[nodiscard]] std::span<Stage> stages() noexcept { return stages_; }
  [[nodiscard]] const MisuseChecks& misuse_checks() const noexcept { return misuse_checks_; }
  [[nodiscard]] std::size_t step_count() const noexcept { return systems_.size(); }

  /// Whether the conditions of a step held in this tick.
  [[nodiscard]] bool allows(const Step& step) const noexcept {
    for (const std::size_t condition : step.conditions) {
      if (!systems_[condition]->active) return false;
    }
    return true;
  }

 private:
  const World* world_ = nullptr;
  std::uint64_t binding_version_ = 0;
  std::shared_ptr<const ScheduleLayout> layout_;
  std::vector<std::unique_ptr<BoundSystem>> systems_;  ///< By step. Null for a barrier.
  std::vector<Stage> stages_;
  MisuseChecks misuse_checks_;
};

}  // namespace tock::detail

#pragma once

#include <tock/commands/profiler.hpp>

#include "apply/applier.hpp"
#include "core_support.hpp"
#include "tick_plan.hpp"

#include <deque>
#include <span>
#include <vector>

namespace tock::detail {

/// What one run of a schedule works with.
struct TickSetting {
  World& world;
  Engine& engine;
  Applier& applier;
  Executor& executor;
  TickPlan& plan;
  Profiler* profiler;
  std::deque<Arena>& arenas;  ///< One for each thread.
  bool local;
};

/// Runs the systems of one stage, wave by wave, and leaves their commands in its lanes.
class StageRunner {
 public:
  StageRunner(const TickSetting& setting, Stage& stage) noexcept : setting_{setting}, stage_{&stage} {}

  /// Rethrows the first exception in schedule order. Otherwise it returns the errors of the systems that could not
  /// run, and then those that systems returned.
  [[nodiscard]] std::vector<Error> run();

 private:
  void run_wave(Wave& wave);
  void take_failures();
  [[nodiscard]] bool admit(const BoundSystem& system);
  void share_out(Wave& wave);
  void run_lane(Lane& lane, std::size_t thread) noexcept;
  void record_lane(Lane& lane, std::size_t thread, Context context) const;

  /// Numbers a lane for `FirstFailure`.
  static std::size_t rank(const BoundSystem& system, std::size_t lane = 0) noexcept {
    return system.position() * max_lanes + lane;
  }
  /// After a throw, what comes earlier in the schedule still runs: it may throw too, and then it is the first.
  [[nodiscard]] bool precedes_failure(const BoundSystem& system) const noexcept {
    return rank(system, max_lanes - 1) < failure_.number();
  }

  const TickSetting& setting_;
  Stage* stage_;
  FirstFailure failure_;
  std::vector<Error> errors_;
};

}  // namespace tock::detail

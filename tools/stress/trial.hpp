#pragma once

#include "coverage.hpp"
#include "dice.hpp"
#include "game.hpp"
#include "model.hpp"
#include "scenario.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace tock::stress {

struct Setting {
  std::size_t threads = 4;  ///< The most that a run uses.
  std::string folder;       ///< For logs and saves.
};

/// Runs a scenario in every way, and throws a `Finding` at the first fault. It limits the size of files and fails
/// allocations, so nothing else in the process may be running.
[[nodiscard]] Coverage put_on_trial(const Scenario& scenario, const Setting& setting);

/// What the runs of one scenario share.
struct Trial {
  /// What the first run, which agreed with the model, had after a tick.
  struct Outcome {
    std::uint64_t strict_hash;
    Trace trace;
    Ids ids;
  };

  /// Makes a game for `play`, and then checks that it left nothing behind.
  void run(const std::string& name, GameOptions options, const std::function<void(Game&)>& play);

  /// Plays a tick, and holds it against the first run's.
  void tick_like_first(Game& game, Executor& executor) const;
  void play_like_first(Game& game, Executor& executor) const;
  /// Holds a game against the model, after the same tick.
  void compare(const Game& game, const Model& model) const;

  /// None, all or some.
  [[nodiscard]] TypeSet some_types();
  /// Shuffles its lanes, on one thread or on several.
  [[nodiscard]] Executor unruly_executor();

  const Scenario& scenario;
  const Setting& setting;
  Dice dice{~scenario.seed};
  Coverage coverage{.scenarios = 1};
  std::uint64_t starting_hash = 0;
  std::vector<Outcome> outcomes{};
};

// Each of these is one or two runs, and checks the guarantees in `docs/testing.md`.
void run_through_log(Trial& trial);
void run_with_failing_writes(Trial& trial);
void run_with_exceptions(Trial& trial);
void run_with_outside_threads(Trial& trial);
void run_disturbed_twin(Trial& trial);
void run_with_small_changes(Trial& trial);

}  // namespace tock::stress

#pragma once

#include <tock/commands/schedule.hpp>

#include <cstddef>
#include <vector>

namespace tock {

/// Turns real time into ticks of the world's `time_step`. One thread uses it at a time.
///
/// The time left over is no part of the world: it differs between machines, and must not go back with a rollback.
class FixedStep {
 public:
  /// A frame runs at most this many ticks. Time beyond them is dropped, so that a slow game slows down and never
  /// spirals.
  explicit FixedStep(std::size_t most_ticks = 5) noexcept : most_ticks_{most_ticks} {}

  /// Runs the ticks that are due after `seconds` more, and returns their reports. Time that is negative or not finite
  /// counts as none.
  std::vector<TickReport> advance(double seconds, Schedule& schedule, World& world, Executor& executor);

  /// How far real time is into the next tick, from zero up to one, for drawing between two states.
  [[nodiscard]] double fraction() const noexcept { return fraction_; }
  /// All the time that was dropped.
  [[nodiscard]] double dropped_seconds() const noexcept { return dropped_; }

 private:
  std::size_t most_ticks_;
  double owed_ = 0;
  double fraction_ = 0;
  double dropped_ = 0;
};

}  // namespace tock

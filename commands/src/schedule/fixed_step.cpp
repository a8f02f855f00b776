#include <tock/commands/fixed_step.hpp>

#include <cmath>

namespace tock {

std::vector<TickReport> FixedStep::advance(double seconds, Schedule& schedule, World& world, Executor& executor) {
  if (std::isfinite(seconds) && seconds > 0) owed_ += seconds;
  std::vector<TickReport> reports;
  while (reports.size() < most_ticks_ && owed_ >= world.time_step()) {
    owed_ -= world.time_step();
    if (!reports.emplace_back(schedule.run(world, executor)).ran()) break;
  }
  const double step = world.time_step();
  const double kept = std::fmod(owed_, step);
  dropped_ += owed_ - kept;
  owed_ = kept;
  fraction_ = kept / step;
  return reports;
}

}  // namespace tock

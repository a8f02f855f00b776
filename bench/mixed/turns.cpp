#include "turns.hpp"

#include "../options.hpp"

#include <algorithm>
#include <ctime>
#include <span>
#include <stdexcept>

namespace bench::mixed {
namespace {

double nanoseconds_now(Clock clock) {
  timespec time{};
  clock_gettime(clock == Clock::thread ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC, &time);
  return double(time.tv_sec) * 1e9 + double(time.tv_nsec);
}

/// Never inlined, so that a profiler can tell the timed part from the set-up by this name.
[[gnu::noinline]] double timed_round(Scenario& scenario, Clock clock) {
  const double start = nanoseconds_now(clock);
  scenario.run();
  return nanoseconds_now(clock) - start;
}

Samples play_rounds(Scenario& scenario, int count, Clock clock) {
  Samples times;
  for (int i = 0; i < count; ++i) {
    ++scenario.round;
    scenario.prepare();
    times.push_back(timed_round(scenario, clock) / scenario.items);
  }
  return times;
}

double take_turn(Scenario& scenario, Clock clock) {
  if (options().iterations) return median(play_rounds(scenario, *options().iterations, clock));
  // The first round refills the caches that the other entrants emptied.
  const Samples times = play_rounds(scenario, 3, clock);
  return std::min(times[1], times[2]);
}

void check_states_agree(const std::string& workload, std::span<Entrant> entrants) {
  if (entrants.size() < 2) return;
  const u64 expected = entrants.front().scenario->digest();
  for (const Entrant& other : entrants.subspan(1)) {
    if (other.scenario->digest() == expected) continue;
    throw std::runtime_error{"wrong result: in " + workload + ", " + other.name + " differs from " +
                             entrants.front().name + " after round " + std::to_string(other.scenario->round)};
  }
}

}  // namespace

void take_turns(const std::string& workload, std::vector<Entrant>& entrants, Clock clock) {
  const int count = options().iterations ? 1 : turns;
  for (int turn = 0; turn < count; ++turn) {
    for (Entrant& entrant : entrants) entrant.samples.push_back(take_turn(*entrant.scenario, clock));
    check_states_agree(workload, entrants);
  }
}

}  // namespace bench::mixed

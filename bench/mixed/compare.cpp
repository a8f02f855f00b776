#include "compare.hpp"

#include "../options.hpp"
#include "../results.hpp"

#include <malloc.h>

#include <span>
#include <vector>

namespace bench::mixed {
namespace {

/// Page faults would otherwise swamp the workloads that make a new world for each round. This cannot be undone, so the
/// mixed workloads run after all other benchmarks.
void keep_freed_memory() {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
}

/// Null if flecs did not run.
const Entrant* fastest_flecs(std::span<const Entrant> entrants) {
  const Entrant* fastest = nullptr;
  for (const Entrant& entrant : entrants) {
    if (!entrant.name.starts_with("flecs")) continue;
    if (fastest == nullptr || median(entrant.samples) < median(fastest->samples)) fastest = &entrant;
  }
  return fastest;
}

}  // namespace

void compare_with_peers(const Workload& workload, Clock clock) {
  keep_freed_memory();
  std::vector<Entrant> entrants;
  const auto enter = [&](Library library, const char* name, MakeScenario make) {
    if (make != nullptr && options().includes(library)) entrants.push_back({name, make(workload.setup)});
  };
  enter(Library::tock, "Tock", workload.contenders.tock);
  enter(Library::entt, "EnTT", workload.contenders.entt);
  enter(Library::flecs_queue, "flecs queue", workload.contenders.flecs_queue);
  enter(Library::flecs, "flecs", workload.contenders.flecs);
  if (entrants.empty()) return;
  take_turns(workload.name, entrants, clock);

  const Entrant& first = entrants.front();
  if (entrants.size() == 1) results().push_back(Result::alone(workload.name, first.name, first.samples));
  for (const Entrant& other : std::span{entrants}.subspan(1)) {
    std::optional<double> goal;
    if (other.name == "EnTT") goal = workload.goal;
    if (workload.goal && &other == fastest_flecs(entrants)) goal = 1.0;
    results().push_back(Result::of(workload.name, other.name, first.samples, other.samples, goal));
  }
}

void compare_with_one_thread(const Workload& workload) {
  if (!options().includes(Library::tock)) return;
  keep_freed_memory();
  std::vector<Entrant> entrants;
  entrants.push_back({"Tock", workload.contenders.tock(workload.setup)});
  if (!options().only) {
    Setup serial = workload.setup;
    serial.threads = 1;
    entrants.push_back({"one thread", workload.contenders.tock(serial)});
  }
  take_turns(workload.name, entrants, Clock::wall);

  const Entrant& first = entrants.front();
  if (entrants.size() == 1) {
    results().push_back(Result::alone(workload.name, first.name, first.samples));
  } else {
    results().push_back(Result::of(workload.name, entrants[1].name, first.samples, entrants[1].samples, workload.goal));
  }
}

}  // namespace bench::mixed

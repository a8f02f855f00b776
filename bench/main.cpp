// One benchmark for each workload, size and thread count. Within it the contenders take turns, since on a shared
// machine only the ratio of neighbouring measurements means anything.
#include "contender.hpp"
#include "ratios.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <exception>
#include <iostream>
#include <string>
#include <vector>

namespace bench {
namespace {

struct Workload {
  std::string_view name;
  void (Contender::*run)(const Measure&);
  double alive_per_entity = 1.011;
};

constexpr std::array workloads{Workload{"spawn", &Contender::spawn, 2},
                               Workload{"despawn", &Contender::despawn},
                               Workload{"toggle", &Contender::toggle},
                               Workload{"spawn_tree", &Contender::spawn_tree, 1.1},
                               Workload{"despawn_tree", &Contender::despawn_tree, 1.1},
                               Workload{"reparent", &Contender::reparent},
                               Workload{"wide", &Contender::wide},
                               Workload{"deep", &Contender::deep},
                               Workload{"iterate", &Contender::iterate},
                               Workload{"lookup", &Contender::lookup},
                               Workload{"propagate", &Contender::propagate},
                               Workload{"small_tick", &Contender::small_tick}};

constexpr int rounds_per_turn = 3;

struct Entrant {
  std::string name;
  std::unique_ptr<Contender> contender;
  const Round* round = nullptr;
  int rounds_done = 0;
  std::vector<double> samples{};  ///< Nanoseconds per item, one for each turn.

  /// A first round, which is not counted, refills the caches that the others emptied.
  void take_turn() {
    std::vector<double> times;
    contender->with_threads([&] {
      for (int i = 0; i <= rounds_per_turn; ++i) {
        Stopwatch timed{rounds_done++};
        const auto items = static_cast<double>((*round)(timed));
        if (i > 0) times.push_back(timed.nanoseconds() / items);
      }
    });
    samples.push_back(median(times));
  }
};

void report(const std::vector<Entrant>& entrants, benchmark::State& state) {
  const Entrant& tock = entrants.front();
  for (const Entrant& entrant : entrants) {
    state.counters[entrant.name + "_ns"] = median(entrant.samples);
    if (entrant.name == "entt") report_ratios(tock.samples, entrant.samples, state);
  }
}

/// Sets each entrant up inside the one before it, and measures when all are ready.
// NOLINTNEXTLINE(misc-no-recursion): once for each contender.
void enter(const Workload& workload, std::vector<Entrant>& entrants, std::size_t next, benchmark::State& state) {
  if (next == entrants.size()) {
    while (state.KeepRunning()) {
      for (Entrant& entrant : entrants) entrant.take_turn();
      state.SetIterationTime(entrants.front().samples.back() / 1e9);
    }
    return report(entrants, state);
  }
  (*entrants[next].contender.*workload.run)([&](const Round& round) {
    entrants[next].round = &round;
    enter(workload, entrants, next + 1, state);
  });
}

void compare(benchmark::State& state, const Workload& workload, Size size) {
  std::vector<Entrant> entrants;
  entrants.push_back({"tock", make_tock(size)});
  entrants.push_back({"floor", make_floor(size)});
#if TOCK_BENCH_ENTT
  entrants.push_back({"entt", make_entt(size)});
#endif
  enter(workload, entrants, 0, state);
}

void register_workload(const Workload& workload) {
  const bool small = workload.name == "small_tick";
  for (const u32 entities : small ? std::vector<u32>{small_entities} : std::vector<u32>{100'000, 1'000'000}) {
    // A chain has one spawner, so a second thread has nothing to do.
    for (int threads = 1; threads <= (workload.name == "deep" ? 1 : 2); ++threads) {
      const Size size{entities, threads, static_cast<u64>(workload.alive_per_entity * entities)};
      const std::string name =
          std::string{workload.name} + '/' + std::to_string(entities) + "/threads:" + std::to_string(threads);
      benchmark::RegisterBenchmark(name.c_str(), &compare, workload, size)->Iterations(turns)->UseManualTime();
    }
  }
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  try {
    for (const bench::Workload& workload : bench::workloads) bench::register_workload(workload);
    bench::register_state_benchmarks();
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
    benchmark::AddCustomContext("entt", TOCK_BENCH_ENTT ? "present" : "absent, so there are no ratios");
    benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}

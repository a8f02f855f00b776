// One benchmark for each workload, size and thread count. Within it the contenders take turns, since on a shared
// machine only the ratio of neighbouring measurements means anything.
#include "child_process.hpp"
#include "contender.hpp"
#include "options.hpp"
#include "results.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <string>
#include <vector>

namespace bench {
namespace {

using Run = void (Contender::*)(const Measure&);

struct Workload {
  std::string_view name;
  Run run;
  std::optional<double> goal;  ///< Against EnTT.
  double alive_per_entity = 1.011;
};

/// The first seven are the structural ones that flecs completes.
constexpr std::size_t structural = 7;
const std::array workloads{Workload{"spawn", &Contender::spawn, 0.3, 2},
                           Workload{"despawn", &Contender::despawn, 0.5},
                           Workload{"toggle", &Contender::toggle, 0.6},
                           Workload{"spawn_tree", &Contender::spawn_tree, 0.7, 1.1},
                           Workload{"despawn_tree", &Contender::despawn_tree, 0.7, 1.1},
                           Workload{"reparent", &Contender::reparent, 0.75},
                           Workload{"wide", &Contender::wide, 0.4},
                           Workload{"deep", &Contender::deep, 0.5},
                           Workload{"toggle_sparse", &Contender::toggle_sparse, 0.8},
                           Workload{"bulk_spawn", &Contender::bulk_spawn, std::nullopt, 2},
                           Workload{"iterate", &Contender::iterate, 1.0},
                           Workload{"lookup", &Contender::lookup, 1.5},
                           Workload{"lookup_span", &Contender::lookup_span, 0.8},
                           Workload{"propagate", &Contender::propagate, 0.8},
                           Workload{"small_tick", &Contender::small_tick, 2.5}};

constexpr std::array<u32, 3> sizes{100'000, 1'000'000, 10'000'000};

struct Entrant {
  std::string name;
  std::unique_ptr<Contender> contender;
  const Round* round = nullptr;
  int rounds_done = 0;
  Samples samples{};  ///< Nanoseconds per item, one for each turn.

  /// A first round, which is not counted, refills the caches that the others emptied. A round that is much longer than
  /// that takes needs neither this nor a median.
  void take_turn() {
    constexpr double long_round = 60e6;
    Samples times;
    contender->with_threads([&] {
      for (int i = 0; i <= 3; ++i) {
        Stopwatch timed{rounds_done++};
        const auto items = static_cast<double>((*round)(timed));
        const bool is_enough = timed.round() != 0 && timed.nanoseconds() > long_round;
        if (i > 0 || is_enough) times.push_back(timed.nanoseconds() / items);
        if (is_enough) break;
      }
    });
    samples.push_back(median(times));
  }

  /// Exactly this many rounds, so that a profile holds the same work each time.
  void take_fixed_turn(int rounds) {
    Samples times;
    contender->with_threads([&] {
      for (int i = 0; i < rounds; ++i) {
        Stopwatch timed{rounds_done++};
        const auto items = static_cast<double>((*round)(timed));
        times.push_back(timed.nanoseconds() / items);
      }
    });
    samples.push_back(median(times));
  }
};

/// Sets each entrant up inside the one before it, and measures when all are ready.
// NOLINTNEXTLINE(misc-no-recursion): once for each contender.
void enter(Run run, std::span<Entrant> waiting, const Task& measure) {
  if (waiting.empty()) return measure();
  (*waiting.front().contender.*run)([&](const Round& round) {
    waiting.front().round = &round;
    enter(run, waiting.subspan(1), measure);
  });
}

std::string name_of(const Workload& workload, u32 entities, int threads) {
  return std::string{workload.name} + '/' + std::to_string(entities) + "/threads:" + std::to_string(threads);
}

#if TOCK_BENCH_FLECS
/// flecs deletes a hierarchy by recursion, so a long chain may overflow its stack. A child process tries that first.
bool flecs_survives(const Workload& workload, Size size) {
  if (workload.name != "deep") return true;
  constexpr unsigned time_limit_seconds = 120;
  const auto one_round = [&] {
    (*make_flecs(size).*workload.run)([](const Round& round) {
      Stopwatch timed{0};
      round(timed);
    });
  };
  const std::optional<std::string> failure = failure_in_child_process(one_round, time_limit_seconds);
  if (failure) peer_failures().push_back({name_of(workload, size.entities, size.threads), "flecs", *failure});
  return !failure;
}
#endif

/// The largest size only shows how time grows.
bool has_peers(Size size) { return size.entities != sizes.back(); }

std::vector<Entrant> entrants_of([[maybe_unused]] const Workload& workload, Size size) {
  std::vector<Entrant> entrants;
  if (options().includes(Library::tock)) entrants.push_back({"Tock", make_tock(size)});
  if (options().includes(Library::floor)) entrants.push_back({"floor", make_floor(size)});
#if TOCK_BENCH_ENTT
  if (has_peers(size) && options().includes(Library::entt)) entrants.push_back({"EnTT", make_entt(size)});
#endif
#if TOCK_BENCH_FLECS
  // flecs has one version of these workloads, and either name selects it.
  const bool includes_flecs = options().includes(Library::flecs) || options().includes(Library::flecs_queue);
  if (has_peers(size) && includes_flecs && flecs_survives(workload, size))
    entrants.push_back({"flecs", make_flecs(size)});
#endif
  return entrants;
}

void compare(const Workload& workload, Size size) {
  std::vector<Entrant> entrants = entrants_of(workload, size);
  if (entrants.empty()) return;
  enter(workload.run, entrants, [&] {
    if (options().iterations) {
      for (Entrant& entrant : entrants) entrant.take_fixed_turn(*options().iterations);
      return;
    }
    for (int turn = 0; turn < (has_peers(size) ? turns : 3); ++turn)
      std::ranges::for_each(entrants, &Entrant::take_turn);
  });

  if (entrants.size() == 1) {
    results().push_back(
        Result::alone(name_of(workload, size.entities, size.threads), entrants[0].name, entrants[0].samples));
  }
  for (const Entrant& other : std::span{entrants}.subspan(1)) {
    const std::optional<double> goal =
        other.name == "EnTT" ? workload.goal : (other.name == "flecs" ? std::optional{1.0} : std::nullopt);
    results().push_back(Result::of(name_of(workload, size.entities, size.threads), other.name, entrants[0].samples,
                                   other.samples, goal));
  }
}

std::optional<double> ratio_of(const Workload& workload, u32 entities, int threads, std::string_view baseline) {
  for (const Result& result : results()) {
    if (result.name == name_of(workload, entities, threads) && result.baseline == baseline) return result.value;
  }
  return std::nullopt;
}

void add_mean_against_flecs(u32 entities, int threads) {
  double product = 1;
  for (const Workload& workload : std::span{workloads}.first(structural)) {
    const std::optional<double> ratio = ratio_of(workload, entities, threads, "flecs");
    if (!ratio) return;
    product *= *ratio;
  }
  results().push_back(Result::plain(name_of({"structural_mean", nullptr, {}}, entities, threads), "x flecs",
                                    std::pow(product, 1.0 / structural), 0.2));
}

}  // namespace

void register_workloads() {
  for (const Workload& workload : workloads) {
    const bool is_small = workload.name == "small_tick";
    for (const u32 entities :
         is_small ? std::vector<u32>{small_entities} : std::vector<u32>{sizes.begin(), sizes.end()}) {
      // With one spawner, a second thread has nothing to do.
      const bool has_one_lane = workload.name == "deep" || workload.name == "bulk_spawn";
      for (int threads = 1; threads <= (has_one_lane || entities == sizes.back() ? 1 : 2); ++threads) {
        const Size size{entities, threads, static_cast<u64>(workload.alive_per_entity * entities)};
        add_benchmark(name_of(workload, entities, threads), [&workload, size] { compare(workload, size); });
      }
    }
  }
}

void sum_up_workloads() {
  for (const u32 entities : sizes) {
    for (const int threads : {1, 2}) add_mean_against_flecs(entities, threads);
    for (const Workload& workload : workloads) {
      const std::optional<double> before = ratio_of(workload, entities / 10, 1, "floor");
      const std::optional<double> after = ratio_of(workload, entities, 1, "floor");
      if (before && after)
        results().push_back(Result::plain("growth/" + std::string{workload.name} + '/' + std::to_string(entities),
                                          "x floor", *after / *before, 1.5));
    }
  }
}

}  // namespace bench

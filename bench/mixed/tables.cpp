// The mixed workloads and their goals. `docs/performance.md` describes each.
#include "../options.hpp"
#include "../results.hpp"
#include "compare.hpp"
#include "workloads/seeded_plan.hpp"

#include <algorithm>
#include <cmath>
#include <iostream>
#include <string>
#include <vector>

namespace bench::mixed {
namespace {

template <template <class> class ScenarioType>
Contenders without_flecs() {
  Contenders contenders;
  contenders.tock = &Factory<ScenarioType<TockWorld>>::make;
#if TOCK_BENCH_ENTT
  contenders.entt = &Factory<ScenarioType<EnttWorld>>::make;
#endif
  return contenders;
}

/// For a workload that records no commands, where flecs's two idioms would be the same.
template <template <class> class ScenarioType>
Contenders without_queue() {
  Contenders contenders = without_flecs<ScenarioType>();
#if TOCK_BENCH_FLECS
  contenders.flecs = &Factory<ScenarioType<FlecsWorld<FlecsVectors>>>::make;
#endif
  return contenders;
}

template <template <class> class ScenarioType>
Contenders all() {
  Contenders contenders = without_queue<ScenarioType>();
#if TOCK_BENCH_FLECS
  contenders.flecs_queue = &Factory<ScenarioType<FlecsWorld<FlecsQueue>>>::make;
#endif
  return contenders;
}

std::vector<Workload> mixed_commands() {
  return {
      {"mixed/direct_create", without_queue<Direct>(), {Variant::create}, 1.2},
      {"mixed/direct_destroy", without_queue<Direct>(), {Variant::destroy}, 1.0},
      {"mixed/direct_remove_add", without_queue<Direct>(), {Variant::remove_add}, 2.0},
      {"mixed/get_three", without_queue<Direct>(), {Variant::get_three}, 1.4},
      {"mixed/7_systems", without_queue<SevenSystems>(), {}, 0.55},
      {"mixed/spawn_then_insert", all<SpawnThenInsert>(), {}, 1.3},
      {"mixed/5_kinds_interleaved", all<FiveKinds>(), {Variant::interleaved}, 0.9},
      {"mixed/5_kinds_apart", all<FiveKinds>(), {Variant::apart}, 0.6},
      {"mixed/hook_records", all<HookRecords>(), {}, 1.0},
      {"mixed/statuses_own", all<Statuses>(), {Variant::own, population}, 1.5},
      {"mixed/statuses_targets", all<Statuses>(), {Variant::scattered, population}, 1.5},
      {"mixed/wide_toggle", all<Heavy>(), {Variant::wide_toggle}, 3.0},
      {"mixed/wide_sparse_toggle", all<Heavy>(), {Variant::wide_sparse_toggle}, 0.9},
      {"mixed/wide_respawn", all<Heavy>(), {Variant::wide_respawn}, 0.5},
      {"mixed/string_toggle", all<Heavy>(), {Variant::string_toggle}, 1.2},
      {"mixed/string_respawn", all<Heavy>(), {Variant::string_respawn}, 0.8},
  };
}

std::vector<Workload> cost_of_change() {
  return {
      {"change/changed_0.1%", without_queue<Changes>(), {.count = population / 1000}, 2.0},
      {"change/changed_1%", without_queue<Changes>(), {.count = population / 100}, 1.5},
      {"change/changed_100%", without_queue<Changes>(), {.count = population}, 0.7},
      {"change/inbox_1%", without_queue<Inboxes>(), {.count = population / 100}, 3.0},
      {"change/inbox_100%", without_queue<Inboxes>(), {.count = population}, 2.5},
      {"change/rollback_1000", without_flecs<Rollback>(), {.count = 0}, 0.7},
      {"change/rollback_50000_still", without_flecs<Rollback>(), {.count = 50'000}, 1.3},
      {"change/224_tables_1_system", without_queue<SmallTables>(), {Variant::one_system}, 0.9},
      {"change/224_tables_53_systems", without_queue<SmallTables>(), {Variant::many_systems}, 1.0},
      {"change/224_tables_with_spawn", without_queue<SmallTables>(), {Variant::many_systems_with_spawn}, 1.1},
  };
}

std::vector<Workload> both_tables() {
  std::vector<Workload> workloads = mixed_commands();
  for (const Workload& workload : cost_of_change()) workloads.push_back(workload);
  return workloads;
}

/// These have no goals, so that the outcome of `--check` does not depend on the seeds.
std::vector<Workload> seeded() {
  std::vector<Workload> workloads;
  for (const u32 seed : options().seeds)
    workloads.push_back({"seeded/" + std::to_string(seed), all<Seeded>(), {.seed = seed}, std::nullopt});
  return workloads;
}

Workload million_statuses(int threads, std::optional<double> goal) {
  return {"million/statuses_targets/threads:" + std::to_string(threads),
          all<Statuses>(),
          {.variant = Variant::scattered, .count = 1'000'000, .threads = threads},
          goal};
}

/// Adds the geometric mean of the ratios to EnTT, if all the workloads were measured.
void add_mean(const char* name, const std::vector<Workload>& workloads, std::optional<double> goal) {
  double log_sum = 0;
  for (const Workload& workload : workloads) {
    const auto result = std::ranges::find_if(
        results(), [&](const Result& each) { return each.name == workload.name && each.baseline == "EnTT"; });
    if (result == results().end()) return;
    log_sum += std::log(result->value);
  }
  results().push_back(Result::plain(name, "x EnTT", std::exp(log_sum / double(workloads.size())), goal));
}

}  // namespace

void register_workloads() {
  for (const Workload& workload : both_tables())
    add_benchmark(workload.name, [workload] { compare_with_peers(workload, Clock::thread); });
  for (const Workload& workload : seeded()) {
    add_benchmark(workload.name, [workload] {
      std::cerr << workload.name << ": " << SeededPlan::draw(workload.setup.seed).describe() << '\n';
      compare_with_peers(workload, Clock::thread);
    });
  }
  const Workload one_thread = million_statuses(1, std::nullopt);
  add_benchmark(one_thread.name, [one_thread] { compare_with_peers(one_thread, Clock::wall); });
  const Workload two_threads = million_statuses(2, 0.75);
  add_benchmark(two_threads.name, [two_threads] { compare_with_one_thread(two_threads); });
}

void sum_up_workloads() {
  add_mean("mixed_mean", mixed_commands(), std::nullopt);
  add_mean("change_mean", cost_of_change(), std::nullopt);
  add_mean("mixed_and_change_mean", both_tables(), 1.0);
  add_mean("seeded_mean", seeded(), std::nullopt);
}

}  // namespace bench::mixed

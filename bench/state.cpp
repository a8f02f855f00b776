// Copying, hashing and recording a whole world.
#include "battle/battle.hpp"
#include "contender.hpp"
#include "ratios.hpp"
#include "tock_components.hpp"

#include <cstring>
#include <filesystem>
#include <random>
#include <string>

namespace bench {

namespace {

using Task = std::function<void()>;

/// The median of three runs, after one that warms the caches.
double nanoseconds_of(const Task& task) {
  task();
  std::vector<double> times;
  for (int round = 0; round < 3; ++round) {
    Stopwatch timed{round};
    timed(task);
    times.push_back(timed.nanoseconds());
  }
  return median(times);
}

void by_turns(benchmark::State& state, double items, const Task& tock, const Task& baseline) {
  std::vector<double> own;
  std::vector<double> other;
  while (state.KeepRunning()) {
    own.push_back(nanoseconds_of(tock) / items);
    other.push_back(nanoseconds_of(baseline) / items);
    state.SetIterationTime(own.back() / 1e9);
  }
  state.counters["tock_ns"] = median(own);
  state.counters["baseline_ns"] = median(other);
  report_ratios(own, other, state);
}

/// A world of entities with 28 bytes each, and as many bytes in one array.
struct Units {
  explicit Units(const benchmark::State& state)
      : count{static_cast<u32>(state.range(0))},
        bytes(std::size_t{count} * (sizeof(Position) + sizeof(Velocity) + sizeof(Health)), 'x'),
        copy{bytes} {
    for (u32 i = 0; i < count; ++i) world.spawn(position_of(i), velocity_of(i), health_of(i)).value();
    world.snapshot(snapshot).value();
  }

  void copy_bytes() {
    std::memcpy(copy.data(), bytes.data(), bytes.size());
    benchmark::ClobberMemory();
  }

  u32 count;
  std::string bytes;
  std::string copy;
  tock::World world;
  tock::Snapshot snapshot;
};

void snapshot(benchmark::State& state) {
  Units units{state};
  by_turns(state, units.count, [&] { units.world.snapshot(units.snapshot).value(); }, [&] { units.copy_bytes(); });
}

void restore(benchmark::State& state) {
  Units units{state};
  const u64 expected = units.world.checksum().value();
  units.world.spawn(Health{}).value();
  by_turns(state, units.count, [&] { units.world.restore(units.snapshot).value(); }, [&] { units.copy_bytes(); });
  check(units.world.checksum().value() == expected, "restored");
}

void checksum(benchmark::State& state) {
  Units units{state};
  by_turns(
      state, units.count, [&] { benchmark::DoNotOptimize(units.world.checksum().value()); },
      [&] { benchmark::DoNotOptimize(tock::stable_hash(units.bytes)); });
}

struct Battle {
  static constexpr int ticks_per_round = 10;

  explicit Battle(u32 population) {
    battle::set_up(world, population);
    while (world.tick() < 100) play();
  }

  void play() {
    for (int tick = 0; tick < ticks_per_round; ++tick) {
      battle::give_orders(world);
      schedule.run(world, threads);
    }
  }

  tock::World world;
  tock::Schedule schedule = battle::make_schedule();
  tock::Executor threads{2};
};

void record(benchmark::State& state) {
  const auto population = static_cast<u32>(state.range(0));
  const std::filesystem::path path =
      std::filesystem::temp_directory_path() / ("tock-bench-" + std::to_string(std::random_device{}()));
  Battle recorded{population};
  Battle plain{population};
  tock::Recording recording = tock::Recording::to_file(recorded.world, path.string()).value();
  by_turns(state, double{Battle::ticks_per_round} * population, [&] { recorded.play(); }, [&] { plain.play(); });
  const bool is_whole = recording.finish().has_value();
  std::filesystem::remove(path);
  check(is_whole && recorded.world.checksum().value() == plain.world.checksum().value(), "recorded");
}

}  // namespace

void register_state_benchmarks() {
  const auto add = [](const char* name, void (*run)(benchmark::State&)) {
    return benchmark::RegisterBenchmark(name, run)->Iterations(turns)->UseManualTime()->Arg(100'000);
  };
  add("snapshot", &snapshot)->Arg(1'000'000);
  add("restore", &restore)->Arg(1'000'000);
  add("checksum", &checksum)->Arg(1'000'000);
  add("record", &record);
}

}  // namespace bench

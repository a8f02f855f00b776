// Copying, hashing and recording a whole world, hooks, and propagation when little has moved.
#include "contender.hpp"
#include "demo.hpp"
#include "flipped_checksum.hpp"
#include "results.hpp"
#include "tock_components.hpp"

#include <benchmark/benchmark.h>

#include <cstring>
#include <filesystem>
#include <random>
#include <string>

namespace bench {
namespace {

/// A world of entities with 28 bytes each, and as many bytes in one array.
struct Units {
  explicit Units(u32 count)
      : bytes(std::size_t{count} * (sizeof(Position) + sizeof(Velocity) + sizeof(Health)), 'x'), copy{bytes} {
    for (u32 i = 0; i < count; ++i) world.spawn(position_of(i), velocity_of(i), health_of(i)).value();
    world.snapshot(snapshot).value();
  }

  /// Writes every component, so that no snapshot, restore or checksum can skip any. A second call undoes the first.
  void flip_all() {
    const auto flip = [](Position& position, Velocity& velocity, Health& health) {
      position.y = 1 - position.y;
      velocity.x = -velocity.x;
      health.value ^= 1;
    };
    world.each(flip).value();
  }

  void copy_bytes() {
    std::memcpy(copy.data(), bytes.data(), bytes.size());
    benchmark::ClobberMemory();
  }

  std::string bytes;
  std::string copy;
  tock::World world;
  tock::Snapshot snapshot;
};

void snapshot(const std::string& name, u32 count) {
  Units units{count};
  const auto round = [&](Stopwatch& timed) {
    units.flip_all();
    timed([&] { units.world.snapshot(units.snapshot).value(); });
  };
  results().push_back(rounds_by_turns(name, count, round, "memcpy", wholly_timed([&] { units.copy_bytes(); }), 3));
  // One more round makes their number odd, so that the first snapshot would be wrong.
  Stopwatch untimed{0};
  round(untimed);
  const u64 expected = units.world.checksum().value();
  units.flip_all();
  units.world.restore(units.snapshot).value();
  check(units.world.checksum().value() == expected, "snapshot");
}

void restore(const std::string& name, u32 count) {
  Units units{count};
  const u64 expected = units.world.checksum().value();
  units.world.spawn(Health{}).value();
  const auto round = [&](Stopwatch& timed) {
    units.flip_all();
    timed([&] { units.world.restore(units.snapshot).value(); });
  };
  results().push_back(rounds_by_turns(name, count, round, "memcpy", wholly_timed([&] { units.copy_bytes(); }), 3));
  check(units.world.checksum().value() == expected, "restored");
}

void checksum(const std::string& name, u32 count) {
  Units units{count};
  FlippedChecksum flipped{units.world, [&] { units.flip_all(); }};
  for (const int threads : {1, 2}) {
    tock::Executor executor{threads};
    const auto round = [&](Stopwatch& timed) {
      flipped.round(timed, [&] { return tock::parallel_checksum(units.world, executor); });
    };
    results().push_back(rounds_by_turns(name + "/threads:" + std::to_string(threads), count, round, "XXH3",
                                        wholly_timed([&] { benchmark::DoNotOptimize(tock::stable_hash(units.bytes)); }),
                                        4));
  }
}

/// Each round spawns as many as there are, and despawns them again.
struct Tide {
  explicit Tide(u32 count) {
    for (u32 i = 0; i < count; ++i) world.spawn(Emitter{i}).value();
  }
  void turn() {
    flow.run(world);
    ebb.run(world);
  }

  tock::World world;
  tock::Schedule flow = schedule_of([](Emitter emitter, tock::Commands& commands) {
    commands.spawn(position_of(emitter.index), velocity_of(emitter.index), health_of(emitter.index));
  });
  tock::Schedule ebb =
      schedule_of([](tock::Entity unit, tock::With<Health>, tock::Commands& commands) { commands.despawn(unit); });
};

void hooks(const std::string& name, u32 count) {
  Tide plain{count};
  Tide watched{count};
  u64 calls = 0;
  for (const tock::Hook event : {tock::Hook::add, tock::Hook::despawn})
    watched.world.on<Health>(event, [&calls] { ++calls; }).value();
  results().push_back(by_turns(name, count, [&] { watched.turn(); }, "no hook", [&] { plain.turn(); }, 2));
  check(calls == watched.world.tick() * count && watched.world.size() == count, "hooks");
}

void propagate_few(const std::string& name, u32 count) {
  tock::World world;
  const std::vector<tock::Entity> roots = shuffled(make_placed_forest(world, count));
  tock::Schedule nothing_else;
  const auto time_after_moving = [&](std::span<const tock::Entity> moved) {
    Samples times;
    for (int round = 0; round < 5; ++round) {
      for (const tock::Entity root : moved) world.edit<tock::Transform>(root)->translation.x += 1;
      const tock::Entity child = tock::children(world, moved.back()).back();
      const float before = world.find<tock::GlobalTransform>(child)->translation().x;
      Stopwatch timed{round};
      timed([&] { nothing_else.run(world); });
      check(world.find<tock::GlobalTransform>(child)->translation().x > before + 0.5F, "moved");
      times.push_back(timed.nanoseconds() / count);
    }
    return median(times);
  };
  nothing_else.run(world);
  Samples few;
  Samples all;
  for (std::size_t turn = 0; turn < turns; ++turn) {
    few.push_back(time_after_moving(std::span{roots}.subspan(turn * roots.size() / 100, roots.size() / 100)));
    all.push_back(time_after_moving(roots));
  }
  results().push_back(Result::of(name, "all moved", few, all, 0.1));
}

std::filesystem::path scratch_path() {
  return std::filesystem::temp_directory_path() / ("tock-bench-" + std::to_string(std::random_device{}()));
}

void record(const std::string& name, bool inputs_only) {
  constexpr u32 population = 100'000;
  constexpr int ticks = 10;
  const std::filesystem::path path = scratch_path();
  Battle recorded{population, tock::Executor{2}};
  Battle plain{population, tock::Executor{2}};
  tock::Recording recording =
      tock::Recording::to_file(recorded.world, path.string(), {.inputs_only = inputs_only}).value();
  results().push_back(by_turns(
      name, double{ticks} * population, [&] { recorded.play(ticks); }, "not recording", [&] { plain.play(ticks); },
      inputs_only ? 1.15 : 1.6));
  const bool is_whole = recording.finish().has_value();
  std::filesystem::remove(path);
  check(is_whole && recorded.world.checksum().value() == plain.world.checksum().value(), "recorded");
}

/// Goes back over a key frame.
void step_back(const std::string& name) {
  constexpr u32 population = 100'000;
  constexpr int ticks = 3;
  const std::filesystem::path path = scratch_path();
  Battle battle{population, tock::Executor{1}};
  tock::Recording recording = tock::Recording::to_file(battle.world, path.string(), {.key_interval = 100}).value();
  battle.play(120);
  recording.finish().value();
  tock::Playback log = tock::Playback::open(path.string()).value();
  const std::uint64_t last = battle.world.tick();
  log.seek(last).value();
  const auto go_back = [&] {
    for (int step = 0; step < ticks; ++step) check(log.previous().value(), "went back");
  };
  results().push_back(by_turns(name, double{ticks} * population, go_back, "a tick", [&] { battle.play(ticks); }, 10));
  std::filesystem::remove(path);
  check(log.tick() < last - 20, "went back");
}

}  // namespace

void register_state_benchmarks() {
  const auto add = [](const std::string& name, void (*run)(const std::string&, u32)) {
    for (const u32 count : {100'000U, 1'000'000U}) {
      const std::string sized = name + '/' + std::to_string(count);
      add_benchmark(sized, [=] { run(sized, count); });
    }
  };
  add("snapshot", &snapshot);
  add("restore", &restore);
  add("checksum", &checksum);
  add("hooks", &hooks);
  add("propagate_few", &propagate_few);
  add_benchmark("record", [] { record("record", false); });
  add_benchmark("record_inputs", [] { record("record_inputs", true); });
  add_benchmark("step_back", [] { step_back("step_back"); });
}

}  // namespace bench

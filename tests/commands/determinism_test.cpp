#include "support/job_systems.hpp"

#include <algorithm>
#include <functional>
#include <set>

namespace test {
namespace {

struct Pointer {
  Entity at;
};
TOCK_COMPONENT(Pointer, at);

/// Everything that the promise covers.
struct Outcome {
  Entities iteration;
  Entities children;
  Lines hooks;
  Lines rejections;
  std::vector<std::uint64_t> checksums;

  friend bool operator==(const Outcome&, const Outcome&) = default;

  void note(const World& world, const tock::TickReport& report) {
    for (const tock::Error& error : report.rejected()) rejections.push_back(error.message());
    world.each([&](Entity entity) {
      iteration.push_back(entity);
      for (const Entity child : tock::children(world, entity)) children.push_back(child);
    });
    checksums.push_back(world.checksum().value());
  }
};

Outcome same_at_any_thread_count(const std::function<Outcome(Executor&)>& play) {
  Executor alone{1};
  Outcome expected = play(alone);
  for (const std::size_t threads : {1U, 2U, 3U, 8U, 32U}) {
    for (const bool reversed : {false, true}) {
      CAPTURE(threads, reversed);
      Executor executor = unruly(reversed ? Executor::with_std_threads(threads) : Executor{threads}, reversed, threads);
      CHECK((play(executor) == expected));
    }
  }
  return expected;
}

/// Dense in collisions: lanes despawn, reparent and point at what other lanes despawn.
Schedule brawl() {
  Schedule schedule;
  const auto breed = [](Entity self, Armor& luck, Pointer& pointer, Commands& commands) {
    Random random{self.to_bits() + static_cast<std::uint64_t>(luck.value++)};
    if (random.below(4) == 0) pointer.at = commands.spawn(Armor{}, Pointer{pointer.at}, ChildOf{self});
    if (random.below(9) == 0) commands.spawn(Armor{}, Pointer{self}, Likes{pointer.at, 1});
  };
  const auto meddle = [](Entity self, const Armor& luck, const Pointer& pointer, tock::Lookup<const Pointer> others,
                         Commands& commands) {
    Random random{~self.to_bits() + static_cast<std::uint64_t>(luck.value)};
    const Entity other = others.find(pointer.at) != nullptr ? others.find(pointer.at)->at : pointer.at;
    switch (random.below(14)) {
      case 0: return commands.despawn(other);
      case 1: return commands.insert(self, ChildOf{other});
      case 2: return commands.insert(other, Burn{luck.value}, Married{self});
      case 3: return commands.remove<ChildOf, Burn>(pointer.at);
      case 4: return commands.insert(self, Married{other});
      default: return;
    }
  };
  schedule.each("breed", breed).grain(16);
  schedule.each("meddle", meddle).grain(23);
  schedule
      .each("smoulder",
            [](Entity self, Burn& burn, Commands& commands) {
              if (++burn.value % 5 == 0) commands.despawn(self);
            })
      .grain(4);
  schedule.add("immigrate", [](Commands& commands) { commands.spawn(Armor{}, Pointer{}); });
  return schedule;
}

}  // namespace

TEST_CASE("ids, orders, hooks, rejections and checksums are the same at any thread count") {
  const Outcome outcome = same_at_any_thread_count([](Executor& executor) {
    Outcome seen;
    World world;
    Entity previous;
    for (int i = 0; i < 300; ++i) previous = world.spawn(Armor{i}, Pointer{previous}).value();
    trace<ChildOf, Likes, Married>(world, seen.hooks);
    world.on<Burn>(Hook::despawn, [](Entity self, Commands& commands) { commands.spawn(Armor{}, Pointer{self}); })
        .value();
    Schedule schedule = brawl();
    for (int tick = 0; tick < 12; ++tick) seen.note(world, schedule.run(world, executor));
    return seen;
  });
  // The scenario is worth something only if all of these happen in it.
  for (const char* code : {"stale_entity", "dead_target", "cycle"}) {
    CHECK(std::ranges::any_of(outcome.rejections, [&](const std::string& line) { return contains(line, code); }));
  }
  for (const char* cause : {"cascade", "dead target", "displacement"}) {
    CHECK(std::ranges::any_of(outcome.hooks, [&](const std::string& line) { return contains(line, cause); }));
  }
}

TEST_CASE("one lane spawns a million, and ids stored straight into components are final") {
  const Outcome outcome = same_at_any_thread_count([](Executor& executor) {
    World world;
    for (int i = 0; i < 40; ++i) world.spawn(Armor{i}, Pointer{}).value();
    Schedule schedule;
    schedule
        .each("burst",
              [](const Armor& index, Pointer& last, Commands& commands) {
                for (int i = 0; i < (index.value == 17 ? 1'000'000 : 3); ++i)
                  last.at = commands.spawn(Pointer{last.at});
              })
        .grain(2);
    const tock::TickReport report = schedule.run(world, executor);

    std::size_t reached = 0;
    world.each([&](const Pointer& last, tock::With<Armor>) {
      for (const Pointer* link = world.find<Pointer>(last.at); link != nullptr; link = world.find<Pointer>(link->at))
        ++reached;
    });
    CHECK(reached == 1'000'000 + 39 * 3);
    Outcome seen;
    seen.note(world, report);
    return seen;
  });
  CHECK(outcome.rejections.empty());
}

TEST_CASE("the order in which types are first used changes nothing") {
  const auto play = [](bool primed) {
    World world;
    if (primed) {
      world.on<Married>(Hook::add, [] {}).value();
      world.each([](const Pointer&, const Likes*) {});
      Schedule other;
      other.each("other", [](Coins&, Burn&, const ChildOf&) {});
      other.run(world);
    } else {
      Schedule{}.run(world);
    }
    Outcome seen;
    Schedule schedule = brawl();
    for (int tick = 0; tick < 25; ++tick) seen.note(world, schedule.run(world));
    return seen;
  };
  CHECK((play(false) == play(true)));
}

}  // namespace test

#include "support/job_systems.hpp"

#include <set>

namespace test {
namespace {

using Seen = std::set<Entity>;

/// A system that notes what was added, changed and removed.
template <class T>
struct Watcher {
  tock::ScheduleEntry add_to(Schedule& schedule) {
    return schedule.add("watch", [this](tock::Query<tock::Added<T>> fresh, tock::Query<tock::Changed<T>> edited,
                                        tock::Removed<T> gone) {
      added.clear();
      changed.clear();
      fresh.each([&](Entity entity) { added.insert(entity); });
      edited.each([&](Entity entity) { changed.insert(entity); });
      removed = listed(gone);
    });
  }

  Seen added;
  Seen changed;
  Entities removed;
};

}  // namespace

TEMPLATE_TEST_CASE("each way to write counts as a change, and reading does not", "", Burn, Stun) {
  using T = TestType;
  World world;
  const Entity quiet = world.spawn(T{}).value();
  const Entity loud = world.spawn(T{}, Marker{}).value();
  Schedule schedule;
  Watcher<T> watcher;
  watcher.add_to(schedule);
  schedule.run(world);
  CHECK((watcher.added == Seen{quiet, loud} && watcher.changed == watcher.added));

  Seen expected{loud};
  SECTION("insert") { world.insert(loud, T{}).value(); }
  SECTION("edit") { world.edit<T>(loud).value(); }
  SECTION("a type-erased edit") { world.edit(loud, tock::type_of<T>).value(); }
  SECTION("each") {
    world.each([](T&, Marker) {});
  }
  SECTION("a system") {
    schedule.each("write", [](T*, Marker) {}).before("watch");
  }
  SECTION("a lookup") {
    schedule.add("write", [=](tock::Lookup<T> all) { ++all.edit(loud)->value; }).before("watch");
  }
  SECTION("Mut") {
    schedule
        .each("write",
              [=](Entity self, tock::Mut<T> own) {
                if (self == loud) ++own.edit().value;
              })
        .before("watch");
  }
  SECTION("a hook") {
    world.on<Coins>(Hook::add, [](Entity self, World& own) { own.edit<T>(self).value(); }).value();
    world.insert(loud, Coins{}).value();
  }
  SECTION("none") {
    world.each([](const T&) {});
    world.edit_unseen<T>(loud).value();
    world.insert_if_absent(loud, T{}, Armor{}).value();
    expected = {};
  }
  schedule.run(world);
  CHECK(watcher.changed == expected);
  CHECK((watcher.added.empty() && watcher.removed.empty()));
}

TEST_CASE("a system that runs now and then misses nothing") {
  World world;
  world.require<Marker, Burn>().value();
  const Entities old = world.spawn_many(4, [](std::size_t) { return Burn{}; }).value();
  Schedule schedule;
  Watcher<Burn> watcher;
  watcher.add_to(schedule).run_if(tock::every(50));
  schedule.run(world);

  const Entity fresh = world.spawn(Marker{}).value();
  const Entity child = world.spawn(Burn{}, ChildOf{old[0]}).value();
  world.edit<Burn>(old[1]).value();
  world.remove<Burn>(old[2]).value();
  schedule.run(world);
  world.insert(old[2], Burn{}).value();
  world.despawn(old[0]).value();
  while (world.tick() <= 50) schedule.run(world);
  CHECK(watcher.added == Seen{fresh, old[2]});
  CHECK(watcher.changed == Seen{fresh, old[1], old[2]});
  CHECK(watcher.removed == Entities{old[2], child, old[0]});
  while (world.tick() <= 100) schedule.run(world);
  CHECK((watcher.changed.empty() && watcher.removed.empty()));
}

TEST_CASE("a system sees the changes of those before and after it once, and not its own") {
  const Numbers counts = same_on_any_threads([](Executor& threads) {
    World world;
    world.spawn_many(64, [](std::size_t index) { return std::tuple{Armor{}, Coins{static_cast<int>(index)}}; }).value();
    const auto poke_at = [](int tick, int below) {
      return [=](tock::Mut<Armor> armor, Coins coins, tock::Time time) {
        if (static_cast<int>(time.tick) == tick && coins.value < below) static_cast<void>(armor.edit());
      };
    };
    Schedule schedule;
    schedule.each("before", poke_at(1, 10)).grain(5);
    schedule.each("count", [](Armor& armor, tock::Changed<Armor>) { ++armor.value; }).grain(5);
    schedule.each("after", poke_at(2, 3)).grain(5);
    for (int tick = 0; tick < 6; ++tick) schedule.run(world, threads);
    return values_of<Armor>(world);
  });
  CHECK((counts[2] == 3 && counts[3] == 2 && counts[9] == 2 && counts[10] == 1));
}

TEST_CASE("changes cost no memory until a system watches") {
  World world;
  spawn_armored(world, 1000);
  Schedule schedule;
  schedule.each("write", [](Armor&) {});
  schedule.run(world);
  CHECK(world.memory().side_storage == 0);
  schedule.each("watch", [](tock::AnyOf<tock::Changed<Armor>, tock::Added<Burn>>) {});
  schedule.run(world);
  CHECK(world.memory().side_storage != 0);
}

}  // namespace test

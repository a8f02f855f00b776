// What is one machine's own must not change the game.
#include "support/game.hpp"

#include <functional>

namespace test {
namespace {

struct Picked {
  int value = 0;
};
TOCK_LOCAL_COMPONENT(Picked);

struct Sighted {
  float sum = 0;
};
TOCK_COMPONENT(Sighted, sum);

using Housekeeping = std::function<void(World&, Entity)>;

/// A game that shows when the transform pass runs, and which ids its lanes get.
std::uint64_t play_with(const Housekeeping& between_ticks, const Housekeeping& in_tick) {
  World world;
  tock::use_transforms(world).value();
  const Entity ship = world.spawn(tock::Transform{}, Sighted{}).value();
  const auto sight = [](const tock::GlobalTransform& place, Sighted& sighted) { sighted.sum += place.translation().x; };
  const auto unpick = [](Entity self, tock::With<Picked>, Commands& commands) { commands.remove<Picked>(self); };
  Schedule schedule;
  schedule.each("sight first", sight);
  schedule.each("move", [](tock::Transform& place) { place.translation.x += 1; });
  schedule.each("do nothing", [](Entity self, tock::With<Picked>, Commands& commands) {
    commands.only_if({tock::alive(self)}, [] {});
  });
  schedule.each("unpick first", [](Entity self, tock::With<Picked>, Commands& commands) {
    commands.insert(self, tock::Bundle{});
    commands.remove<Picked>(self);
  });
  schedule.exclusive("housekeeping", [&](World& own) { in_tick(own, ship); });
  schedule.each("sight", sight);
  schedule.each("unpick", unpick);
  schedule.add("spawn", [](Commands& commands) { commands.spawn(Armor{}); });
  for (int tick = 0; tick < 3; ++tick) {
    world.edit<tock::Transform>(ship)->translation.x += 10;
    between_ticks(world, ship);
    CHECK(schedule.run(world).warnings().empty());
  }
  return world.strict_hash().value();
}

TEST_CASE("shrinking and local components change neither when the passes run nor the ids") {
  const Housekeeping nothing = [](World& /*world*/, Entity /*ship*/) {};
  const Housekeeping disturb = GENERATE(
      as<Housekeeping>{}, [](World& world, Entity /*ship*/) { world.shrink().value(); },
      [](World& world, Entity ship) { world.insert(ship, Picked{}).value(); },
      [](World& world, Entity ship) { world.remove<Picked>(ship).value(); },
      [](World& world, Entity /*ship*/) { tock::input(world, Picked{}).value(); },
      [](World& world, Entity ship) {
        Schedule view{{.name = "view", .local = true}};
        view.add("pick", [ship](Commands& commands) { commands.insert(ship, Picked{}); });
        view.run(world);
      });
  const std::uint64_t plain = play_with(nothing, nothing);
  CHECK(play_with(disturb, nothing) == plain);
  CHECK(play_with(nothing, disturb) == plain);
  CHECK(play_with(nothing, [](World& world, Entity /*ship*/) { world.despawn(Entity{}).value(); }) != plain);
}

TEST_CASE("a load clears local components, and a restore keeps them") {
  World world;
  const Entity entity = world.spawn(Armor{}, Picked{3}).value();
  world.insert_resource(Picked{4}).value();
  const tock::Snapshot before_load = world.snapshot().value();
  world.restore(before_load).value();
  CHECK(values_of<Picked>(world) == Numbers{3});
  tock::load_from_bytes(world, tock::save_to_bytes(world).value()).value();
  CHECK(world.alive(entity));
  CHECK_FALSE(world.has<Picked>(entity));
  CHECK(world.get_resource<Picked>()->value == 4);

  world.insert(entity, Picked{5}).value();
  world.restore(before_load).value();
  CHECK_FALSE(world.has<Picked>(entity));
  CHECK(world.check_invariants());
}

TEST_CASE("a log verifies although an input was only local") {
  const Folder folder;
  Schedule schedule;
  schedule.each("sight", [](const tock::GlobalTransform& place, Sighted& seen) { seen.sum += place.translation().x; });
  const auto make = [] {
    World world;
    tock::use_transforms(world).value();
    world.spawn(tock::Transform{}, Sighted{}).value();
    return world;
  };
  const auto step = [&](World& world) {
    world.each([](tock::Transform& place) { place.translation.x += 1; }).value();
    schedule.run(world);
  };
  World world = make();
  tock::Recording recording = tock::Recording::to_file(world, folder / "log").value();
  tock::input(world, Picked{}).value();
  step(world);
  recording.finish().value();
  World again = make();
  CHECK(tock::verify_log(again, folder / "log", step)->message() == "1 tick agrees");
}

TEST_CASE("a game's schedule that a local one runs is warned") {
  World world;
  tock::on_rejection(world, tock::ignore_rejection).value();
  Schedule game;
  game.each("wear", [](Armor& /*armor*/) {});
  Lines systems;
  Schedule view{{.name = "view", .local = true}};
  view.exclusive("oops", [&](World& own) {
    for (const tock::Error& warning : game.run(own).warnings()) systems.push_back(warning.system);
  });
  view.run(world);
  CHECK(systems == Lines{"oops", "wear"});
}

/// The types that a local schedule with this one system is warned about.
Lines warned_in_local(const std::function<void(Schedule&, Entity)>& add_system) {
  World world;
  tock::on_rejection(world, tock::ignore_rejection).value();
  const Entity entity = world.spawn(Armor{}, Picked{}).value();
  world.insert_resource(Coins{}).value();
  world.insert_resource(Picked{}).value();
  Schedule view{{.name = "view", .local = true}};
  add_system(view, entity);
  Lines types;
  for (const tock::Error& warning : view.run(world).warnings()) {
    if (warning.code != ErrorCode::local_changes_game) continue;
    CHECK(warning.system == "oops");
    types.push_back(warning.component);
  }
  return types;
}

TEST_CASE("a local schedule that changes the game is warned, by system and type") {
  const auto with_system = [](auto system) {
    return warned_in_local([&](Schedule& view, Entity /*entity*/) { view.each("oops", system); });
  };
  CHECK(with_system([](Armor& /*armor*/) {}) == Lines{"Armor"});
  CHECK(with_system([](tock::EventWriter<Burn> /*events*/) {}) == Lines{"Burn"});
  CHECK(with_system([](Entity self, Commands& commands) { commands.insert(self, Picked{}, Stun{}); }) == Lines{"Stun"});
  CHECK(with_system([](Entity self, Commands& commands) { commands.despawn(self); }) == Lines{""});
  CHECK(with_system([](Commands& commands) { commands.insert_resource(Coins{}); }) == Lines{"Coins"});
  CHECK(with_system([](Entity self, const Armor& /*armor*/, Picked& /*picked*/, Commands& commands) {
          commands.remove<Picked>(self);
          commands.send(Picked{});
        }).empty());

  const auto with_exclusive = [](const Housekeeping& calls) {
    return warned_in_local(
        [&](Schedule& view, Entity entity) { view.exclusive("oops", [=](World& own) { calls(own, entity); }); });
  };
  CHECK(with_exclusive([](World& own, Entity entity) { own.edit<Armor>(entity).value(); }) == Lines{"Armor"});
  CHECK(with_exclusive([](World& own, Entity /*entity*/) { own.edit_resource<Coins>().value(); }) == Lines{"Coins"});
  CHECK(with_exclusive([](World& own, Entity /*entity*/) { own.each([](Armor& /*armor*/) {}); }) == Lines{"Armor"});
  CHECK(with_exclusive([](World& own, Entity /*entity*/) { spawn_armored(own, 2); }) == Lines{"Armor"});
  CHECK(with_exclusive([](World& own, Entity entity) {
          own.edit<Picked>(entity).value();
          own.each([](const Armor& /*armor*/, Picked& /*picked*/) {});
          tock::input(own, Burn{}).value();
          own.shrink().value();
        }).empty());
}

}  // namespace
}  // namespace test

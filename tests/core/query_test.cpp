#include "support/common.hpp"

namespace test {

TEST_CASE("each matches by its parameter types") {
  World world;
  const Entity armored = world.spawn(Armor{1}).value();
  const Entity burning = world.spawn(Armor{2}, Burn{3}).value();
  const Entity child = world.spawn(ChildOf{burning}).value();
  Entities seen;

  SECTION("references and values are required") {
    world.each([](Armor& armor, Burn burn) { armor.value += burn.value; });
    CHECK(world.find<Armor>(armored)->value == 1);
    CHECK(world.find<Armor>(burning)->value == 5);
  }
  SECTION("a pointer is optional") {
    world.each([](Armor& armor, const Burn* burn) { armor.value = burn != nullptr ? burn->value : -1; });
    CHECK(world.find<Armor>(armored)->value == -1);
    CHECK(world.find<Armor>(burning)->value == 3);
  }
  SECTION("filters") {
    world.each(
        [&](Entity entity, tock::With<Armor>, tock::Without<Burn>, tock::Without<Coins>) { seen.push_back(entity); });
    CHECK(seen == Entities{armored});
  }
  SECTION("a type that the world has not met matches nothing") {
    CHECK(world.each([&](Entity entity, const Coins&) { seen.push_back(entity); }));
    CHECK(seen.empty());
  }
  SECTION("a mirror is present only where there are sources") {
    world.each([&](const tock::Children& children) { seen.push_back(children.front()); });
    world.each([&](Entity entity, const Armor&, tock::Without<tock::Children>) { seen.push_back(entity); });
    world.each(
        [&](Entity entity, const tock::Children* children) { CHECK((children != nullptr) == (entity == burning)); });
    CHECK(seen == Entities{child, armored});
  }
}

TEST_CASE("tables are visited by their component names, whenever they were made") {
  World world;
  const Entity coins = world.spawn(Coins{}).value();
  const Entity armor_coins = world.spawn(Coins{}, Armor{}).value();
  const Entity burn = world.spawn(Burn{}).value();
  const Entity armor = world.spawn(Armor{}).value();
  const Entity nothing = world.spawn().value();
  const Entity armor_burn = world.spawn(Armor{}, Burn{}).value();
  CHECK(in_iteration_order(world) == Entities{nothing, armor, armor_burn, armor_coins, burn, coins});
}

TEST_CASE("a row that leaves is filled from the last, and one that arrives goes last") {
  World world;
  Entities e;
  for (int i = 0; i < 4; ++i) e.push_back(world.spawn(Armor{i}).value());
  world.insert(e[0], Burn{}).value();
  world.remove<Burn>(e[0]).value();
  CHECK(in_iteration_order(world) == Entities{e[3], e[1], e[2], e[0]});
  world.insert(e[1], Armor{9}).value();
  world.despawn(e[3]).value();
  CHECK(in_iteration_order(world) == Entities{e[0], e[1], e[2]});
}

TEST_CASE("a lookup of many ids finds what it would one at a time") {
  World world;
  Entities ids = spawn_armored(world, 200);
  world.despawn(ids[5]).value();
  world.insert(ids[6], Stun{1}).value();
  CommandBuffer{world}.apply(world);
  ids.insert(ids.end(), {world.spawn(Armor{-1}).value(), Entity{}, Entity::from_bits(~std::uint64_t{0})});
  const auto check = [&](auto lookup) {
    std::size_t next = 0;
    lookup.each(ids, [&](Entity id, const auto* value) {
      CHECK(id == ids[next++]);
      CHECK(value == lookup.find(id));
    });
    CHECK(next == ids.size());
  };
  check(world.lookup<const Armor>());
  check(world.lookup<const Stun>());
  check(world.lookup<const Armor, tock::Without<Stun>>());
}

}  // namespace test

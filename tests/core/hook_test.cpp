#include "support/common.hpp"

namespace test {

TEST_CASE("hooks run by event, then in name order") {
  World world;
  Lines lines;
  const Entity entity = world.spawn(Name{"x"}, Burn{}).value();
  trace<Coins, Burn, Armor, Marker>(world, lines);
  world.require<Coins, Armor>().value();

  world.insert(entity, Coins{}, Burn{}).value();
  CHECK(lines ==
        Lines{"replace Burn x", "add Armor x", "add Coins x", "insert Armor x", "insert Burn x", "insert Coins x"});

  lines.clear();
  world.remove<Marker, Coins, Armor>(entity).value();
  CHECK(lines == Lines{"replace Armor x", "replace Coins x", "remove Armor x", "remove Coins x"});

  world.insert(entity, Marker{}).value();
  lines.clear();
  world.despawn(entity).value();
  CHECK(lines == Lines{"despawn Burn x", "despawn Marker x", "replace Burn x", "replace Marker x", "remove Burn x",
                       "remove Marker x"});
}

TEST_CASE("hooks on one event run in the order added, and see the old or the new value") {
  World world;
  std::vector<int> seen;
  world.on<Armor>(Hook::replace, [&](const Armor& old) { seen.push_back(-old.value); }).value();
  world.on<Armor>(Hook::insert, [](Armor& armor) { armor.value *= 10; }).value();
  world.on<Armor>(Hook::insert, [&](Armor armor) { seen.push_back(armor.value); }).value();
  const Entity entity = world.spawn(Armor{1}).value();
  world.insert(entity, Armor{2}).value();
  CHECK(seen == std::vector{10, -10, 20});
}

TEST_CASE("a hook may read and edit, and may not change the structure or run queries") {
  World world;
  const Entity bank = world.spawn(Coins{0}).value();
  world
      .on<Armor>(Hook::add,
                 [bank](Entity self, World& seen) {
                   seen.edit<Coins>(bank)->value += seen.get<Armor>(self)->value;
                   CHECK(code_of(seen.despawn(self)) == ErrorCode::world_locked);
                   CHECK(code_of(seen.each([](Entity) {})) == ErrorCode::world_locked);
                   CHECK(code_of(seen.checksum()) == ErrorCode::world_locked);
                   CHECK(codes_of(Schedule{}.run(seen)) == Codes{ErrorCode::world_locked});
                 })
      .value();
  world.spawn(Armor{5}).value();
  CHECK(world.get<Coins>(bank)->value == 5);
}

TEST_CASE("a despawn whose hook throws changes nothing, and can be tried again") {
  World world;
  bool fails = true;
  world
      .on<Armor>(Hook::remove,
                 [&] {
                   if (fails) throw 1;
                 })
      .value();
  const Entity parent = world.spawn().value();
  const Entity child = world.spawn(Armor{}, ChildOf{parent}).value();
  const Entity fan = world.spawn(Likes{child}).value();
  const std::uint64_t before = world.checksum().value();

  CHECK_THROWS(world.despawn(parent));
  CHECK(world.checksum().value() == before);
  fails = false;
  world.despawn(parent).value();
  CHECK(in_iteration_order(world) == Entities{fan});
}

}  // namespace test

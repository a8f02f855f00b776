#include "support/job_systems.hpp"

#include <algorithm>
#include <span>

namespace test {
namespace {

template <class... Filters>
Numbers armor_where(const World& world) {
  Numbers values;
  world.each([&](Armor armor, Filters...) { values.push_back(armor.value); }).value();
  std::ranges::sort(values);
  return values;
}

}  // namespace

TEST_CASE("any-of takes tables, sparse storage, mirrors and filters") {
  using tock::AnyOf;
  World world;
  const Entities all = spawn_armored(world, 6);
  world.insert(all[1], Burn{}).value();
  world.insert(all[2], Stun{}).value();
  world.insert(all[3], Burn{}, Marker{}, ChildOf{all[4]}).value();
  world.insert(all[5], Burn{}, tock::Disabled{}).value();
  CHECK(armor_where<AnyOf<Burn, Marker>>(world) == Numbers{1, 3});
  CHECK(armor_where<AnyOf<Coins, Stun, tock::Children>>(world) == Numbers{2, 4});
  CHECK(armor_where<AnyOf<Marker, tock::Without<Burn>>>(world) == Numbers{0, 2, 3, 4});
  CHECK(armor_where<AnyOf<Burn, Stun>, AnyOf<Marker, Stun>>(world) == Numbers{2, 3});
  CHECK(armor_where<AnyOf<tock::Disabled, Stun>>(world) == Numbers{2, 5});
  CHECK(armor_where<AnyOf<Coins>>(world).empty());
}

TEST_CASE("spans cover each match once, and break where a row does not match") {
  const Numbers values = same_on_any_threads([](Executor& threads) {
    World world;
    const Entities all = world.spawn_many(100, [](std::size_t) { return std::tuple{Armor{1}, Coins{2}}; }).value();
    for (const std::size_t index : {0U, 40U, 41U, 99U}) world.insert(all[index], Stun{}).value();
    world.insert(all[7], Marker{}).value();
    Schedule schedule;
    const auto add = [](std::span<Armor> armors, std::span<const Coins> coins, std::span<const Entity> ids,
                        tock::Without<Stun>, tock::Structure seen) {
      for (std::size_t i = 0; i < ids.size(); ++i) armors[i].value += seen.has<Stun>(ids[i]) ? 100 : coins[i].value;
    };
    schedule.each("add", add).grain(16);
    schedule.run(world, threads);
    return values_of<Armor>(world);
  });
  CHECK(std::ranges::count(values, 3) == 96);
  CHECK(std::ranges::count(values, 1) == 4);
}

TEST_CASE("a lookup takes a span of ids, and heeds its filters") {
  World world;
  Entities ids = spawn_armored(world, 200);
  world.despawn(ids[3]).value();
  world.insert(ids[70], Marker{}).value();
  world.insert(ids[199], Stun{}).value();
  Random{1}.shuffle(ids);
  const auto lookup = world.lookup<const Armor, tock::Without<Marker>, tock::Without<Stun>>();
  Entities visited;
  int sum = 0;
  lookup.each(ids, [&](Entity entity, const Armor* armor) {
    visited.push_back(entity);
    REQUIRE(armor == lookup.find(entity));
    if (armor != nullptr) sum += armor->value;
  });
  CHECK(visited == ids);
  CHECK(sum == 199 * 200 / 2 - 3 - 70 - 199);
}

TEST_CASE("lanes may look up what they write, where filters keep the rows apart") {
  const Numbers values = same_on_any_threads([](Executor& threads) {
    World world;
    const Entity smith = world.spawn(Armor{5}).value();
    const Entity peer = world.spawn(Armor{}, Marker{}).value();
    world.spawn_many(63, [](std::size_t) { return std::tuple{Armor{}, Marker{}}; }).value();
    Schedule schedule;
    const auto copy = [=](Armor& own, tock::With<Marker>, tock::Lookup<const Armor, tock::Without<Marker>> others) {
      own.value = others.find(peer) != nullptr ? -1 : others.find(smith)->value;
    };
    schedule.each("copy", copy).grain(4);
    schedule.run(world, threads);
    return values_of<Armor>(world);
  });
  CHECK(values == Numbers(65, 5));
}

}  // namespace test

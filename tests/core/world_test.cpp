#include "support/common.hpp"

#include <set>
#include <sstream>
#include <unordered_set>

namespace test {

TEST_CASE("an entity is an ordered, hashable, printable value") {
  World world;
  const Entity first = world.spawn().value();
  const Entity second = world.spawn().value();
  CHECK(first < second);
  CHECK(Entity::from_bits(second.to_bits()) == second);
  CHECK(std::unordered_set<Entity>{first, second, first}.size() == 2);
  std::ostringstream text;
  text << second << ' ' << Entity{};
  CHECK(text.str() == "0:1@1 null");
}

TEST_CASE("the null entity and made-up ids are dead") {
  World world;
  const Entity living = world.spawn(Armor{1}).value();
  Random random{1};
  Entities dead{Entity{}, Entity::from_bits(living.to_bits() + 1), Entity::from_bits(std::uint64_t{1} << 24U),
                Entity::from_bits(~std::uint64_t{0})};
  for (int i = 0; i < 100; ++i) dead.push_back(Entity::from_bits(random.below(~std::size_t{0})));
  for (const Entity entity : dead) {
    CHECK_FALSE(world.alive(entity));
    CHECK(world.find<Armor>(entity) == nullptr);
    CHECK(code_of(world.insert(entity, Armor{})) == ErrorCode::stale_entity);
    CHECK(world.remove<Armor>(entity));
    CHECK(world.despawn(entity));
  }
  CHECK(world.get<Armor>(living)->value == 1);
}

TEST_CASE("components are inserted, overwritten, edited and removed") {
  World world;
  const Entity entity = world.spawn(Armor{1}, Marker{}).value();
  const Entity other = world.spawn(Armor{2}, Marker{}).value();

  world.insert(entity, Burn{3}, Armor{4}).value();
  world.edit<Burn>(entity)->value += 10;
  CHECK(world.find<Armor>(entity)->value == 4);
  CHECK(world.find<Burn>(entity)->value == 13);
  CHECK(world.find<Marker>(entity) != nullptr);

  world.remove<Armor, Coins, Marker>(entity).value();
  CHECK(world.components(entity) == std::vector{&tock::type_of<Burn>});
  CHECK(world.find<Burn>(entity)->value == 13);
  CHECK(world.find<Armor>(other)->value == 2);
}

TEST_CASE("a value can be inserted from the world's own storage") {
  World world;
  const std::string text(100, 'x');
  const Entity first = world.spawn(Name{text}).value();
  for (int i = 0; i < 100; ++i) world.spawn(*world.find<Name>(first)).value();
  world.insert(first, *world.find<Name>(first)).value();
  world.each([&](const Name& name) { CHECK(name.text == text); });
}

TEST_CASE("get tells a dead entity from a missing component") {
  World world;
  const Entity entity = world.spawn(Armor{}).value();
  CHECK(code_of(world.get<Burn>(entity)) == ErrorCode::missing_component);
  CHECK(world.get<Burn>(entity).error().component == "Burn");
  world.despawn(entity).value();
  CHECK(code_of(world.get<Armor>(entity)) == ErrorCode::stale_entity);
  CHECK(code_of(world.edit<Armor>(entity)) == ErrorCode::stale_entity);
}

TEST_CASE("direct spawns never repeat an id, and reuse their slots") {
  World world;
  std::unordered_set<Entity> seen;
  std::set<std::uint64_t> places;
  constexpr std::size_t rounds = 200'000;
  for (std::size_t i = 0; i < rounds; ++i) {
    const Entity entity = world.spawn().value();
    seen.insert(entity);
    places.insert(tock::detail::place_of(entity));
    world.despawn(entity).value();
  }
  CHECK(seen.size() == rounds);
  CHECK(places.size() < rounds / 2);
}

TEST_CASE("structural calls are refused during iteration") {
  World world;
  const Entity entity = world.spawn(Armor{}).value();
  world.each([&](const Armor&) {
    CHECK(code_of(world.spawn(Name{std::string(100, 'x')})) == ErrorCode::world_locked);
    CHECK(code_of(world.insert(entity, Burn{})) == ErrorCode::world_locked);
    CHECK(code_of(world.remove<Armor>(entity)) == ErrorCode::world_locked);
    CHECK(code_of(world.despawn(entity)) == ErrorCode::world_locked);
    CHECK(code_of(world.require<Armor, Burn>()) == ErrorCode::world_locked);
    CHECK(code_of(world.on<Armor>(Hook::add, [] {})) == ErrorCode::world_locked);
    CHECK(code_of(world.define({"Late"})) == ErrorCode::world_locked);
    CHECK(world.each([](const Armor&) {}));
  });
  CHECK_THROWS(world.each([](const Armor&) { throw 1; }));
  CHECK(world.despawn(entity));
}

TEST_CASE("a moved world keeps its entities, relations and hooks") {
  World first;
  const World* seen = nullptr;
  first.on<Armor>(Hook::despawn, [&](const World& world) { seen = &world; }).value();
  const Entity parent = first.spawn().value();
  const Entity child = first.spawn(Armor{}, ChildOf{parent}).value();
  World second{std::move(first)};
  CHECK(tock::children(second, parent).front() == child);
  second.despawn(parent).value();
  CHECK(seen == &second);
  first = std::move(second);
  CHECK(first.size() == 0);
}

TEST_CASE("required components are added with defaults, and stay") {
  World world;
  world.require<Armor, Burn>().value();
  world.require<Burn, Coins, Armor>().value();

  const Entity entity = world.spawn(Armor{1}).value();
  CHECK(world.find<Armor>(entity)->value == 1);
  CHECK(world.find<Coins>(entity)->value == 7);
  CHECK(world.find<Coins>(world.spawn(Armor{}, Coins{2}).value())->value == 2);

  SECTION("also through a component that the entity has") {
    world.edit<Burn>(entity)->value = 5;
    world.remove<Coins>(entity).value();
    world.insert(entity, Marker{}).value();
    CHECK(world.find<Coins>(entity) == nullptr);
    world.insert(entity, Armor{2}).value();
    CHECK(world.find<Coins>(entity)->value == 7);
    CHECK(world.find<Burn>(entity)->value == 5);
  }
  SECTION("after what required them is removed") {
    world.remove<Armor>(entity).value();
    CHECK(world.components(entity).size() == 2);
  }
  SECTION("from the moment the rule is given") {
    world.require<Coins, Marker>().value();
    CHECK(world.find<Marker>(entity) == nullptr);
    CHECK(world.find<Marker>(world.spawn(Armor{}).value()) != nullptr);
  }
}

TEST_CASE("a result has the members of std::expected") {
  const tock::Result<int> good{3};
  const tock::Result<int> bad{tock::Error{.code = ErrorCode::cycle}};
  const auto twice = [](int value) { return 2 * value; };
  const auto fail = [](int) { return tock::Result<void>{tock::Error{.code = ErrorCode::forbidden}}; };

  CHECK(*good.transform(twice) == 6);
  CHECK(code_of(bad.transform(twice)) == ErrorCode::cycle);
  CHECK(code_of(good.and_then(fail)) == ErrorCode::forbidden);
  CHECK(code_of(bad.and_then(fail)) == ErrorCode::cycle);
  CHECK(*bad.or_else([](const tock::Error&) { return tock::Result<int>{9}; }) == 9);
  CHECK(code_of(bad.transform_error([](const tock::Error&) { return tock::Error{.code = ErrorCode::forbidden}; })) ==
        ErrorCode::forbidden);
  CHECK(good.value_or(1) + bad.value_or(10) == 13);
  CHECK(good.error_or({.code = ErrorCode::forbidden}).code == ErrorCode::forbidden);
  CHECK_THROWS_AS(bad.value(), tock::BadResultAccess);

  const World world;
  CHECK(world.get<Armor>(Entity{}).value_or(Armor{4}).value == 4);
}

TEST_CASE("an error's message names everything involved") {
  const tock::Error error{.code = ErrorCode::dead_target,
                          .entity = Entity::from_bits(1),
                          .component = "ChildOf",
                          .system = "build",
                          .where = {"game.cpp", 12}};
  CHECK(error.message() ==
        "game.cpp:12: dead_target: the relation's target is not alive "
        "(entity 0:0@1, component ChildOf, target null, system \"build\")");
}

TEST_CASE("a result without a value throws, however it is asked for one") {
  World world;
  const Entity bare = world.spawn().value();
  CHECK_THROWS_AS(world.get<Armor>(bare)->value, tock::BadResultAccess);
  CHECK_THROWS_AS(*world.edit<Armor>(bare), tock::BadResultAccess);
  CHECK_THROWS_AS(world.spawn(Likes{})->to_bits(), tock::BadResultAccess);
  CHECK_THROWS_WITH(*world.get_resource<Coins>(), "missing_resource: the world lacks the resource (resource Coins)");
}

}  // namespace test

#include "support/job_systems.hpp"

#include <cmath>

namespace test {
namespace {

/// A parent with three children, a stranger and a dead entity. Each test runs with direct calls and with commands.
struct Family {
  bool direct = GENERATE(true, false);
  World world;
  Entity parent = world.spawn().value();
  Entity a = world.spawn(ChildOf{parent}).value();
  Entity b = world.spawn(ChildOf{parent}).value();
  Entity c = world.spawn(ChildOf{parent}).value();
  Entity stranger = world.spawn().value();
  Entity dead = world.spawn().value();

  Family() { world.despawn(dead).value(); }

  Entities children() const {
    const tock::SourceRange range = tock::children(world, parent);
    Entities backwards;
    for (auto at = range.end(); at != range.begin();) backwards.insert(backwards.begin(), *--at);
    REQUIRE(backwards == listed(range));
    REQUIRE(backwards.size() == range.size());
    return backwards;
  }
};

#define OUTCOME(call) outcome_of(world, direct, [&](auto& to) { return tock::call; })

const Codes fine;

}  // namespace

TEST_CASE_METHOD(Family, "reparent keeps a relation's data, and has the rejections of insert") {
  world.insert(a, Likes{b, 5}, Bound{b}).value();
  CHECK(OUTCOME(reparent<Likes>(to, a, c)) == fine);
  CHECK((world.find<Likes>(a)->target == c && world.find<Likes>(a)->amount == 5));
  CHECK(OUTCOME(reparent(to, stranger, parent)) == fine);
  CHECK(OUTCOME(reparent(to, dead, parent)) == Codes{ErrorCode::stale_entity});
  CHECK(OUTCOME(reparent(to, a, dead)) == Codes{ErrorCode::dead_target});
  CHECK(OUTCOME(reparent(to, parent, a)) == Codes{ErrorCode::cycle});
  CHECK(OUTCOME(reparent<Bound>(to, a, c)) == Codes{ErrorCode::already_present});
  CHECK(children() == Entities{a, b, c, stranger});
}

TEST_CASE_METHOD(Family, "detach acts only if the parent is the one named") {
  CHECK(OUTCOME(detach(to, a, stranger)) == fine);
  CHECK(OUTCOME(detach(to, a, dead)) == fine);
  CHECK(OUTCOME(detach(to, dead, parent)) == fine);
  CHECK(OUTCOME(detach(to, b, parent)) == fine);
  CHECK(children() == Entities{a, c});
}

TEST_CASE_METHOD(Family, "detach_sources and despawn_sources keep the target") {
  world.spawn(ChildOf{a}).value();
  CHECK(OUTCOME(detach_sources(to, dead)) == fine);
  CHECK(OUTCOME(despawn_sources(to, dead)) == fine);
  Entities order;
  world
      .on<ChildOf>(Hook::remove,
                   [&](Entity entity, Cause cause) {
                     if (cause == Cause::command) order.push_back(entity);
                   })
      .value();

  SECTION("detach") {
    CHECK(OUTCOME(detach_sources(to, parent)) == fine);
    CHECK(world.size() == 6);
  }
  SECTION("despawn") {
    world.insert(parent, Bound{b}).value();
    CHECK(OUTCOME(despawn_sources(to, parent)) == Codes{ErrorCode::cycle});
    CHECK(world.size() == 6);
    world.remove<Bound>(parent).value();
    CHECK(OUTCOME(despawn_sources(to, parent)) == fine);
    CHECK(world.size() == 2);
  }
  CHECK(order == Entities{a, b, c});
  CHECK(children().empty());
}

TEST_CASE_METHOD(Family, "a source is placed first, or before or after a sibling") {
  int inserts = 0;
  world.on<ChildOf>(Hook::insert, [&] { ++inserts; }).value();
  CHECK(OUTCOME(place_first(to, c)) == fine);
  CHECK(OUTCOME(place_first(to, c)) == fine);
  CHECK(children() == Entities{c, a, b});
  CHECK(OUTCOME(place_after(to, c, b)) == fine);
  CHECK(OUTCOME(place_after(to, c, b)) == fine);
  CHECK(OUTCOME(place_after(to, b, b)) == fine);
  CHECK(children() == Entities{a, b, c});
  CHECK(OUTCOME(place_before(to, a, c)) == fine);
  CHECK(OUTCOME(place_before(to, a, a)) == fine);
  CHECK(children() == Entities{b, a, c});
  CHECK(inserts == 0);
  CHECK(OUTCOME(place_before(to, stranger, b)) == fine);
  CHECK(inserts == 1);

  CHECK(OUTCOME(place_first(to, dead)) == Codes{ErrorCode::stale_entity});
  CHECK(OUTCOME(place_first(to, parent)) == Codes{ErrorCode::missing_component});
  CHECK(OUTCOME(place_after(to, dead, a)) == Codes{ErrorCode::stale_entity});
  CHECK(OUTCOME(place_after(to, a, dead)) == Codes{ErrorCode::dead_target});
  CHECK(OUTCOME(place_before(to, a, parent)) == Codes{ErrorCode::missing_component});
  CHECK(OUTCOME(place_before(to, parent, a)) == Codes{ErrorCode::cycle});
  world.insert(a, Married{b}).value();
  CHECK(OUTCOME(place_before<Married>(to, c, a)) == Codes{ErrorCode::already_present});
  CHECK(children() == Entities{stranger, b, a, c});
}

TEST_CASE_METHOD(Family, "a nested tree is spawned in one expression") {
  using tock::Node;
  CHECK(OUTCOME(spawn_tree(to, Node{Armor{1}, Node{Node{Armor{3}}}, ChildOf{stranger}, Node{Armor{4}, Gold{}}},
                           Bank::token())) == fine);
  std::vector<int> values;
  for (const Entity entity : tock::descendants(world, stranger))
    values.push_back(world.get<Armor>(entity).value_or(Armor{}).value);
  CHECK(values == std::vector{1, 0, 3, 4});

  CHECK(OUTCOME(spawn_tree<Likes>(to, Node{ChildOf{dead}, Node{}})) == Codes(direct ? 1 : 2, ErrorCode::dead_target));
  CHECK(world.size() == 9);
  CHECK(OUTCOME(spawn_tree(to, Node{Node{Likes{dead}}, Node{}})) == Codes{ErrorCode::dead_target});
  CHECK(world.size() == (direct ? 9 : 11));
  CHECK(OUTCOME(spawn_tree<Likes>(to, Node{Node{}, Node{ChildOf{dead}}})) == Codes{ErrorCode::dead_target});
  CHECK(world.size() == (direct ? 9 : 13));
}

TEST_CASE_METHOD(Family, "reparent_in_place keeps the world transform") {
  using tock::GlobalTransform;
  using tock::Transform;
  tock::use_transforms(world).value();
  // Each rotation makes a different term of the quaternion the largest.
  const tock::Quat turn =
      GENERATE(tock::Quat{}, tock::Quat{1, 0, 0, 0}, tock::Quat{0, 0.8F, 0.6F, 0}, tock::Quat{0, 0, 0.8F, 0.6F});
  const tock::Vec3 scale = GENERATE(tock::Vec3{1, 2, 3}, tock::Vec3{1, -2, 3}, tock::Vec3{1, 0, 3});
  world.insert(parent, Transform{{1, 2, 3}, {}, {2, 2, 2}}).value();
  world.insert(a, Transform{{4, 5, 6}, turn, scale}).value();
  world.insert(stranger, Transform{{-7, 0, 1}, {0, 0.6F, 0, 0.8F}, {0.5F, 0.5F, 0.5F}}).value();
  Schedule{}.run(world);
  const GlobalTransform before = *world.find<GlobalTransform>(a);

  for (const Entity next : {stranger, Entity{}, b}) {
    // A stale GlobalTransform must play no part.
    *world.edit<GlobalTransform>(a) = {};
    CHECK(OUTCOME(reparent_in_place(to, a, next)) == fine);
    Schedule{}.run(world);
    CHECK(tock::parent(world, a) == next);
    for (std::size_t i = 0; i < 16; ++i)
      REQUIRE(std::abs(world.find<GlobalTransform>(a)->matrix[i] - before.matrix[i]) < 1e-4);
  }
  const Transform kept = *world.find<Transform>(a);
  CHECK(OUTCOME(reparent_in_place(to, dead, a)) == Codes{ErrorCode::stale_entity});
  CHECK(OUTCOME(reparent_in_place(to, a, dead)) == Codes{ErrorCode::dead_target});
  CHECK(OUTCOME(reparent_in_place(to, parent, b)) == Codes{ErrorCode::cycle});
  world.edit<Transform>(stranger)->scale.x = 0;
  CHECK(OUTCOME(reparent_in_place(to, a, stranger)) == Codes{ErrorCode::invalid_argument});
  CHECK(*world.find<Transform>(a) == kept);
}

TEST_CASE("a relation's data is changed from a parallel system") {
  World world;
  const Entity idol = world.spawn().value();
  for (int i = 0; i < 3000; ++i) world.spawn(Likes{idol, i}, Armor{i}).value();
  Schedule schedule;
  schedule.each("warm", [](tock::Mut<Likes> likes, tock::Structure structure) {
    tock::edit_relation<&Likes::amount>(likes) +=
        static_cast<int>(tock::sources<Likes>(structure, likes->target).size());
  });
  Executor threads = eager(Executor{4});
  schedule.run(world, threads);
  world.each([](const Likes& likes, Armor start) { REQUIRE(likes.amount == start.value + 3000); });

  const Entity fan = tock::sources<Likes>(world, idol).front();
  tock::edit_relation<&Likes::amount>(world, fan).value() = -1;
  CHECK(world.find<Likes>(fan)->amount == -1);
  CHECK(code_of(tock::edit_relation<&Likes::amount>(world, idol)) == ErrorCode::missing_component);
}

}  // namespace test

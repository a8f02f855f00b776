#include "support/common.hpp"

#include <cmath>

namespace test {
namespace {

using tock::GlobalTransform;
using tock::Quat;
using tock::Transform;
using tock::Vec3;

bool is_near(Vec3 a, Vec3 b) { return tock::math::length(a - b) < 1e-3F; }

Vec3 any_vector(Random& random) { return {random.uniform(-4, 4), random.uniform(-4, 4), random.uniform(-4, 4)}; }

Transform any_transform(Random& random) {
  const Vec3 axis = any_vector(random);
  return {any_vector(random), tock::math::rotation_about(axis, random.uniform(-6, 6)), {1.5F, -0.5F, 2}};
}

TEST_CASE("vectors and rotations have their ordinary operations") {
  namespace math = tock::math;
  Vec3 sum{1, 2, 3};
  sum += Vec3{1, 1, 1} * 2;
  sum -= -Vec3{1, 0, 0};
  sum *= 3;
  sum /= 2;
  CHECK(sum == Vec3{6, 6, 7.5F});
  CHECK(math::dot({1, 2, 3}, {4, 5, 6}) == 32);
  CHECK(math::cross({1, 0, 0}, {0, 1, 0}) == Vec3{0, 0, 1});
  CHECK(math::length({3e30F, 4e30F, 0}) == 5e30F);
  CHECK(math::normalize(Vec3{0, 1e-40F, 0}) == Vec3{0, 1, 0});
  CHECK(math::normalize(Vec3{}) == Vec3{});
  CHECK(math::lerp(Vec3{}, Vec3{2, 4, 8}, 0.25F) == Vec3{0.5F, 1, 2});

  const Quat left = math::rotation_about({0, 0, 9}, math::pi / 2);
  CHECK(is_near(left * Vec3{1, 0, 0}, {0, 1, 0}));
  CHECK(is_near(math::slerp({}, left, 1.0F / 3) * Vec3{2, 0, 0}, {std::sqrt(3.0F), 1, 0}));
  const Quat same_left{-left.x, -left.y, -left.z, -left.w};
  CHECK(is_near(math::slerp({}, same_left, 1.0F / 3) * Vec3{2, 0, 0}, {std::sqrt(3.0F), 1, 0}));
  CHECK(math::rotation_between({}, {1, 0, 0}) == Quat{});
  CHECK_FALSE(math::inverse(math::to_matrix({.scale = {1, 0, 1}})));

  Random random{1};
  for (int i = 0; i < 200; ++i) {
    const Transform a = any_transform(random);
    const Transform b = any_transform(random);
    const Vec3 v = any_vector(random);
    const GlobalTransform matrix = math::to_matrix(a);
    REQUIRE(is_near((a.rotation * b.rotation) * v, a.rotation * (b.rotation * v)));
    REQUIRE(is_near(math::inverse(a.rotation) * (a.rotation * v), v));
    REQUIRE(is_near(a * v, a.translation + a.rotation * Vec3{1.5F * v.x, -0.5F * v.y, 2 * v.z}));
    REQUIRE(is_near((matrix * b) * v, a * (b * v)));
    REQUIRE(is_near((matrix * math::to_matrix(b)) * v, a * (b * v)));
    REQUIRE(is_near(*math::inverse(matrix) * (matrix * v), v));
    REQUIRE(is_near(math::lerp(a, b, 1) * v, b * v));
    for (const Vec3 goal : {a.translation, -v, v})
      REQUIRE(is_near(math::normalize(math::rotation_between(v, goal) * v), math::normalize(goal)));
  }
}

TEST_CASE("a world transform on demand is the one that propagation stores, also in a hook") {
  World world;
  tock::use_transforms(world).value();
  std::vector<std::pair<Entity, GlobalTransform>> seen;
  world
      .on<Marker>(
          Hook::add,
          [&](Entity self, const World& now) { seen.emplace_back(self, tock::world_transform(now, self).value()); })
      .value();
  Random random{2};
  Entity parent = world.spawn(any_transform(random), Marker{}).value();
  for (int depth = 0; depth < 9; ++depth) {
    const Entity child = world.spawn(any_transform(random), ChildOf{parent}).value();
    if (depth == 4) {
      world.remove<Transform, GlobalTransform>(child).value();
    } else {
      world.insert(child, Marker{}).value();
    }
    parent = child;
  }
  Schedule{}.run(world);
  CHECK(seen.size() == 9);
  for (const auto& [entity, place] : seen) CHECK(*world.find<GlobalTransform>(entity) == place);
  CHECK(code_of(tock::world_transform(world, {})) == ErrorCode::stale_entity);
}

TEST_CASE("interpolation gives its ends exactly, and leaves a resting object alone") {
  namespace math = tock::math;
  Random random{5};
  const auto any_place = [&] {
    const Vec3 axis{random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)};
    return Transform{axis, math::rotation_about(axis, random.uniform(-6, 6))};
  };
  for (int round = 0; round < 100; ++round) {
    const Transform from = any_place();
    const Transform to = any_place();
    REQUIRE(math::lerp(from, to, 0) == from);
    REQUIRE(math::lerp(from, to, 1) == to);
    REQUIRE(math::lerp(from, from, 0.3F) == from);
  }
}

TEST_CASE("a transform with a huge or tiny scale has an inverse") {
  namespace math = tock::math;
  for (const float scale : {1e-30F, 1e-16F, 1e13F, 1e30F}) {
    const GlobalTransform place = math::to_matrix({{}, math::rotation_about({1, 2, 3}, 0.7F), {scale, scale, scale}});
    CHECK(is_near(math::inverse(place).value() * (place * Vec3{1, 2, 3}), {1, 2, 3}));
  }
}

TEST_CASE("a flat transform has no inverse, and a broken chain no world transform") {
  const tock::Quat turn = tock::math::rotation_about({1, 2, 3}, 0.7F);
  const GlobalTransform flat = tock::math::to_matrix({{}, turn, {1, 0, 1}});
  CHECK_FALSE(tock::math::inverse(flat * Transform{{}, turn}));
  CHECK(tock::math::inverse(tock::math::to_matrix({{}, turn, {1e-4F, 1e3F, 1e-4F}})));

  World world;
  tock::use_transforms(world).value();
  const Entity top = world.spawn(Transform{}).value();
  const Entity child = world.spawn(Transform{}, ChildOf{top}).value();
  world.remove<Transform>(top).value();
  CHECK(code_of(tock::world_transform(world, child)) == ErrorCode::hierarchy_broken);
}

}  // namespace
}  // namespace test

/// A game's own operator, as one had to be written before Tock had any.
namespace own_maths {
static tock::Vec3 operator+(tock::Vec3 /*a*/, tock::Vec3 /*b*/) { return {7, 7, 7}; }

TEST_CASE("a game's own operators on vectors take precedence") { CHECK((tock::Vec3{} + tock::Vec3{}).x == 7); }
}  // namespace own_maths

#include "support/job_systems.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

namespace test {
namespace {

using tock::GlobalTransform;
using tock::Transform;
using tock::Vec3;

Vec3 place_of(const World& world, Entity entity) { return world.get<GlobalTransform>(entity)->translation(); }

std::array<std::uint32_t, 16> bits_of(const World& world, Entity entity) {
  return std::bit_cast<std::array<std::uint32_t, 16>>(*world.find<GlobalTransform>(entity));
}

bool are_close(float left, float right) { return std::abs(left - right) < 1e-4F; }

/// A quaternion and its negative are one rotation.
bool are_close(const tock::Quat& a, const tock::Quat& b) {
  return are_close(std::abs(a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w), 1);
}

bool are_close(const Vec3& a, const Vec3& b) {
  return are_close(a.x, b.x) && are_close(a.y, b.y) && are_close(a.z, b.z);
}

/// Every mix of mirrored, flattened and plain axes.
std::vector<Vec3> odd_scales() {
  std::vector<Vec3> scales;
  for (const float x : {-1.0F, 0.0F, 1.0F}) {
    for (const float y : {-2.0F, 0.0F, 2.0F}) {
      for (const float z : {-3.0F, 0.0F, 3.0F}) scales.push_back({x, y, z});
    }
  }
  return scales;
}

}  // namespace

TEST_CASE("a global transform is the parent's times the local one") {
  World world;
  tock::use_transforms(world).value();
  // A third of a turn about (1, 1, 1) takes x to y, y to z and z to x, without rounding.
  const tock::Quat turn{0.5F, 0.5F, 0.5F, 0.5F};
  CommandBuffer buffer{world};
  const Entity root = buffer.spawn(Transform{{10, 20, 30}, turn, {2, 3, 4}});
  const Entity child = buffer.spawn(Transform{{1, 1, 1}, turn, {5, 1, 1}}, ChildOf{root});
  const Entity bare = buffer.spawn(ChildOf{child});
  CHECK(buffer.apply(world).warnings().empty());

  CHECK(*world.find<GlobalTransform>(root) == GlobalTransform{{0, 2, 0, 0, 0, 0, 3, 0, 4, 0, 0, 0, 10, 20, 30, 1}});
  CHECK(*world.find<GlobalTransform>(child) == GlobalTransform{{0, 0, 15, 0, 4, 0, 0, 0, 0, 2, 0, 0, 14, 22, 33, 1}});
  CHECK(*world.find<GlobalTransform>(bare) == *world.find<GlobalTransform>(child));
}

TEST_CASE("an entity with neither half passes its parent's matrix on, and one with one half is broken") {
  World world;
  tock::use_transforms(world).value();
  const Entity root = world.spawn(Transform{{1, 0, 0}}).value();
  const Entity middle = world.spawn(Transform{{10, 0, 0}}, ChildOf{root}).value();
  const Entity leaf = world.spawn(Transform{{100, 0, 0}}, ChildOf{middle}).value();
  Schedule{}.run(world);
  world.edit<Transform>(leaf)->translation.x = 200;
  const Entity odd_one = GENERATE(false, true) ? root : middle;

  SECTION("neither") {
    world.remove<Transform, GlobalTransform>(odd_one).value();
    CHECK(Schedule{}.run(world).warnings().empty());
    CHECK(place_of(world, leaf).x == (odd_one == root ? 210 : 201));
  }
  SECTION("one") {
    const bool keeps_local = GENERATE(false, true);
    (keeps_local ? world.remove<GlobalTransform>(odd_one) : world.remove<Transform>(odd_one)).value();
    world.remove<Transform>(leaf).value();
    const std::vector<tock::Error> warnings = Schedule{}.run(world).warnings();
    REQUIRE(warnings.size() == 1);
    CHECK(warnings[0].code == ErrorCode::hierarchy_broken);
    CHECK(warnings[0].entity == odd_one);
    CHECK(warnings[0].component == (keeps_local ? "GlobalTransform" : "Transform"));
    CHECK(place_of(world, leaf).x == 111);
  }
}

TEST_CASE("every NaN in a global transform has the same bits, from the partial pass and from the full one") {
  const std::array values{0.0F, 1.0F, std::numeric_limits<float>::infinity(), std::bit_cast<float>(0x7fc01234U),
                          std::bit_cast<float>(0xffc00000U)};
  World world;
  tock::use_transforms(world).value();
  world.spawn_many(200, [](std::size_t /*index*/) { return Transform{}; }).value();
  const Entity lone = world.spawn(Transform{}).value();
  const Entity root = world.spawn(Transform{}).value();
  const Entities moved{lone, root, world.spawn(ChildOf{root}).value()};
  Executor threads = eager(Executor{GENERATE(1, 3)});
  std::size_t nans = 0;
  Random random{3};
  const auto draw = [&] { return values[random.below(values.size())]; };
  for (int round = 0; round < 300; ++round) {
    for (const Entity entity : moved)
      world.insert(entity, Transform{{draw(), 0, 0}, {draw(), draw(), 0, draw()}, {draw(), 1, 1}}).value();
    tock::propagate_transforms(world, threads);
    const std::uint64_t partial = world.checksum().value();
    world.each([](Transform& /*all*/) {}).value();
    tock::propagate_transforms(world, threads);
    REQUIRE(world.checksum().value() == partial);
    for (const Entity entity : moved) {
      for (const std::uint32_t bits : bits_of(world, entity)) {
        if (!std::isnan(std::bit_cast<float>(bits))) continue;
        REQUIRE(bits == 0x7fc00000U);
        ++nans;
      }
    }
  }
  CHECK(nans > 1000);
}

TEST_CASE("reparent_in_place leaves a mirrored or flattened child as it is between parents with the same axes") {
  World world;
  tock::use_transforms(world).value();
  const Entity from = world.spawn(Transform{{1, 0, 0}}).value();
  const Entity to = world.spawn(Transform{{0, 2, 0}}).value();
  const tock::Quat turn = GENERATE(tock::Quat{}, tock::Quat{0, 0.6F, 0, -0.8F});
  for (const Vec3 scale : odd_scales()) {
    if (scale == Vec3{1, 2, 3}) continue;
    const Entity child = world.spawn(Transform{{}, turn, scale}, ChildOf{from}).value();
    tock::reparent_in_place(world, child, to).value();
    CHECK(*world.find<Transform>(child) == Transform{{1, -2, 0}, turn, scale});
  }
}

TEST_CASE("reparent_in_place keeps the signs of a scale, and the rotation at zero, between rotated parents") {
  World world;
  tock::use_transforms(world).value();
  const tock::Quat third{0.5F, 0.5F, 0.5F, 0.5F};
  // The old parent may be flattened too.
  const float size = GENERATE(4.0F, 0.0F);
  const Entity from = world.spawn(Transform{{1, 2, 3}, third, {size, size, size}}).value();
  const Entity to = world.spawn(Transform{{}, {-0.5F, -0.5F, -0.5F, 0.5F}, {2, 2, 2}}).value();
  for (const Vec3 scale : odd_scales()) {
    const Entity child = world.spawn(Transform{{}, {0, 0, 0.6F, 0.8F}, scale}, ChildOf{from}).value();
    tock::reparent_in_place(world, child, to).value();
    const Transform& now = *world.find<Transform>(child);
    CHECK(are_close(now.scale, {scale.x * size / 2, scale.y * size / 2, scale.z * size / 2}));
    // Two thirds of a turn about (1, 1, 1), times the child's own rotation.
    CHECK(are_close(now.rotation, {0.7F, 0.1F, 0.1F, -0.7F}));
  }
}

TEST_CASE("reparent_in_place undoes a parent's mirror on the same axis, and back again") {
  World world;
  tock::use_transforms(world).value();
  const Entity mirror = world.spawn(Transform{{1, 2, 3}, {0.6F, 0, 0, 0.8F}, {1, -1, 1}}).value();
  const Entity below = world.spawn(ChildOf{mirror}).value();
  const tock::Quat turn{0, 0, 0.6F, 0.8F};
  for (const Vec3 scale : odd_scales()) {
    const Entity child = world.spawn(Transform{{4, 5, 6}, turn, scale}).value();
    Schedule{}.run(world);
    const GlobalTransform before = *world.find<GlobalTransform>(child);
    tock::reparent_in_place(world, child, below).value();
    Schedule{}.run(world);
    CHECK(are_close(world.find<Transform>(child)->scale, {scale.x, -scale.y, scale.z}));
    for (std::size_t i = 0; i < 16; ++i)
      CHECK(are_close(world.find<GlobalTransform>(child)->matrix[i], before.matrix[i]));
    tock::reparent_in_place(world, child, Entity{}).value();
    CHECK(are_close(world.find<Transform>(child)->scale, scale));
    if (scale.y != 0) CHECK(are_close(world.find<Transform>(child)->rotation, turn));
  }
}

TEST_CASE("trees of any shape propagate fully, at any thread count") {
  // A small reach makes one deep tree with side branches, and a large one makes it bushy.
  const std::size_t reach = GENERATE(3U, 30'000U);
  World world;
  tock::use_transforms(world).value();
  Random random{reach};
  Entities entities{world.spawn(Transform{}, Armor{0}).value()};
  while (entities.size() < 30'000) {
    const Entity parent = entities[entities.size() - 1 - random.below(std::min(reach, entities.size()))];
    entities.push_back(
        world.spawn(Transform{{1, 0, 0}}, Armor{world.find<Armor>(parent)->value + 1}, ChildOf{parent}).value());
  }
  Executor threads = unruly(Executor{GENERATE(1, 3)}, true);
  CHECK(tock::propagate_transforms(world, threads).empty());
  std::size_t right = 0;
  world.each([&](Armor depth, const GlobalTransform& global) {
    right += global.translation().x == static_cast<float>(depth.value) ? 1U : 0U;
  });
  CHECK(right == entities.size());
}

}  // namespace test

#include "support/job_systems.hpp"

#include <algorithm>
#include <cmath>

namespace test {
namespace {

using tock::GlobalTransform;
using tock::Transform;
using tock::Vec3;

Vec3 place_of(const World& world, Entity entity) { return world.get<GlobalTransform>(entity)->translation(); }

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

#include "support/common.hpp"

namespace test {
namespace {

using tock::GlobalTransform;
using tock::Transform;

/// Large enough that a few changes take the way through the marks.
struct Grove {
  Grove() {
    tock::use_transforms(world).value();
    world.spawn_many(4000, [](std::size_t /*index*/) { return Transform{}; }).value();
    root = world.spawn(Transform{{1}}).value();
    branch = world.spawn(ChildOf{root}, Transform{{10}}).value();
    leaf = world.spawn(ChildOf{branch}, Transform{{100}}).value();
    other = world.spawn(Transform{{1000}}).value();
    schedule.run(world);
  }

  float place_after_tick(Entity entity) {
    warnings = schedule.run(world).warnings().size();
    return world.get<GlobalTransform>(entity)->translation().x;
  }

  World world;
  Schedule schedule;
  Entity root, branch, leaf, other;
  std::size_t warnings = 0;
};

TEST_CASE("a restore to a smaller world leaves no write marks for cells that are gone") {
  Grove grove;
  World& world = grove.world;
  const std::size_t marks_before = tock::write_marks(world).size();
  const tock::Snapshot snapshot = world.snapshot().value();
  world.spawn_many(4000, [](std::size_t /*index*/) { return Transform{}; }).value();
  world.restore(snapshot).value();
  CHECK(tock::write_marks(world).size() == marks_before);
  // With so many marks, propagation takes a sample of all cells.
  for (int i = 0; i < 150; ++i) world.spawn(Transform{}).value();
  CHECK(grove.place_after_tick(grove.leaf) == 111);
}

TEST_CASE("propagation follows every way in which a transform can change") {
  Grove grove;
  auto& [world, schedule, root, branch, leaf, other, warnings] = grove;
  float expected = 112;
  SECTION("an edit") { world.edit<Transform>(root)->translation.x = 2; }
  SECTION("an unseen edit") { world.edit_unseen<Transform>(root)->translation.x = 2; }
  SECTION("an insert") { world.insert(branch, Transform{{11}}).value(); }
  SECTION("a system") {
    schedule.each("move",
                  [](Transform& at, tock::Without<ChildOf>, tock::With<tock::Children>) { at.translation.x = 2; });
  }
  SECTION("a system, unseen") {
    schedule.each("move", [](tock::Mut<Transform> at) {
      if (at->translation.x == 10) at.edit_unseen().translation.x = 11;
    });
  }
  SECTION("a new parent") { world.insert(branch, ChildOf{other}).value(), expected = 1110; }
  SECTION("no parent") { world.remove<ChildOf>(branch).value(), expected = 110; }
  SECTION("an ancestor without a transform") {
    world.remove<Transform, GlobalTransform>(branch).value(), expected = 101;
  }
  SECTION("a scribble on the result") { world.edit<GlobalTransform>(leaf)->matrix[12] = 0, expected = 111; }
  SECTION("a restore") {
    world.edit<Transform>(root)->translation.x = 2;
    const tock::Snapshot snapshot = world.snapshot().value();
    schedule.run(world);
    world.restore(snapshot).value();
  }
  CHECK(grove.place_after_tick(leaf) == expected);
}

TEST_CASE("a shrink that runs out of memory leaves no mark for a cell that is gone") {
  struct Miser final : tock::Allocator {
    void* allocate(std::size_t size, std::size_t alignment) override {
      return --left == 0 ? nullptr : ::operator new(size, std::align_val_t{alignment});
    }
    void deallocate(void* memory, std::size_t /*size*/, std::size_t alignment) noexcept override {
      ::operator delete(memory, std::align_val_t{alignment});
    }
    int left = -1;
  } miser;
  World world{{.allocator = &miser}};
  tock::use_transforms(world).value();
  const Entities gone = world.spawn_many(1000, [](std::size_t /*index*/) { return Transform{}; }).value();
  for (const Entity entity : gone) world.despawn(entity).value();
  miser.left = 2;
  CHECK_THROWS_AS(world.shrink(), std::bad_alloc);
  CHECK(tock::write_marks(world).size() == tock::Cells::page_size);
}

TEST_CASE("propagation follows a change far down a chain") {
  Grove grove;
  Entity last = grove.leaf;
  for (int i = 0; i < 100; ++i) last = grove.world.spawn(ChildOf{last}).value();
  CHECK(grove.place_after_tick(last) == 111);
  grove.world.edit<Transform>(last)->translation.x = 1;
  CHECK(grove.place_after_tick(last) == 112);
}

TEST_CASE("a broken hierarchy is reported in every tick, and catches up once it is mended") {
  Grove grove;
  grove.world.remove<Transform>(grove.branch).value();
  grove.world.edit<Transform>(grove.root)->translation.x = 2;
  for (int tick = 0; tick < 2; ++tick) {
    CHECK(grove.place_after_tick(grove.leaf) == 111);
    CHECK(grove.warnings == 1);
  }
  grove.world.insert(grove.branch, Transform{{10}}).value();
  CHECK(grove.place_after_tick(grove.leaf) == 112);
}

TEST_CASE("only a global transform with a new value counts as changed") {
  Grove grove;
  Entities changed;
  grove.schedule.add("watch", [&](tock::Query<tock::Changed<GlobalTransform>> query) {
    changed.clear();
    query.each([&](Entity entity) { changed.push_back(entity); });
  });
  grove.schedule.run(grove.world);
  if (GENERATE(false, true)) grove.world.each([](Transform& /*all*/) {}).value();
  grove.world.edit<Transform>(grove.leaf)->translation.x = 5;
  grove.schedule.run(grove.world);
  grove.schedule.run(grove.world);
  CHECK(changed == Entities{grove.leaf});
}

}  // namespace
}  // namespace test

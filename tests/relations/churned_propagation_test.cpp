#include "support/job_systems.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <new>
#include <utility>

namespace test {
namespace {

struct Concealed {
  static constexpr bool hides_entity = true;
};
TOCK_COMPONENT(Concealed);

/// What propagation must do to a world, worked out by plain recursion. All numbers are small integers, so the
/// arithmetic is exact in any order.
class ExpectedPropagation {
 public:
  explicit ExpectedPropagation(const World& world) : world_{&world} {
    world.each([&](Entity root, tock::Without<ChildOf>, tock::IncludeHidden) { visit(root, {}, false); }).value();
    std::ranges::sort(broken);
  }

  std::vector<std::pair<Entity, tock::GlobalTransform>> globals;
  std::vector<std::pair<Entity, std::string>> broken;

 private:
  /// A transform that is not rotated is a scale and a translation.
  static tock::GlobalTransform times(tock::GlobalTransform result, const tock::Transform& local) {
    const std::array translation{local.translation.x, local.translation.y, local.translation.z};
    const std::array scale{local.scale.x, local.scale.y, local.scale.z};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      result.matrix[12 + axis] += result.matrix[5 * axis] * translation[axis];
      result.matrix[5 * axis] *= scale[axis];
    }
    return result;
  }

  // NOLINTNEXTLINE(misc-no-recursion): the reference is meant to be the plainest way.
  void visit(Entity entity, tock::GlobalTransform inherited, bool is_held_back) {
    const auto* const local = world_->find<tock::Transform>(entity);
    const auto* const global = world_->find<tock::GlobalTransform>(entity);
    if (!is_held_back && (local == nullptr) != (global == nullptr)) {
      broken.emplace_back(entity, local == nullptr ? "Transform" : "GlobalTransform");
      is_held_back = true;
    }
    if (global != nullptr) {
      inherited = is_held_back ? *global : times(inherited, *local);
      globals.emplace_back(entity, inherited);
    }
    for (const Entity child : tock::children(*world_, entity)) visit(child, inherited, is_held_back);
  }

  const World* world_;
};

struct ForestShape {
  std::size_t tree_size;
  std::size_t reach;  ///< A node's parent is one of so many nodes before it, so a small reach makes deep trees.
};

/// A forest in several tables, with some hidden entities, that changes at random.
class ChurnedForest {
 public:
  ChurnedForest(ForestShape shape, bool has_marks, std::uint64_t seed) : shape_{shape}, random_{seed} {
    if (has_marks) tock::use_transforms(world).value();
    grow();
  }

  /// Replaces subtrees, reparents, and moves entities between tables.
  void churn(std::size_t changes) {
    for (std::size_t change = 0; change < changes; ++change) {
      const Entity entity = any();
      const std::uint64_t kind = random_.below(8);
      if (kind == 0 && tock::children(world, entity).size() < 2) {
        world.despawn(entity).value();
        grow();
      } else if (kind == 1) {
        // A cycle is rejected, and changes nothing.
        static_cast<void>(world.insert(entity, ChildOf{any()}));
      } else if (kind == 2) {
        world.remove<ChildOf>(entity).value();
      } else if (world.has<Marker>(entity)) {
        world.remove<Marker>(entity).value();
      } else {
        world.insert(entity, Marker{}).value();
      }
    }
  }

  void move(std::size_t count) {
    for (std::size_t moved = 0; moved < count; ++moved) {
      if (const tock::Result<tock::Transform&> local = world.edit<tock::Transform>(any())) *local = any_transform();
    }
  }

  /// Takes one half, or both, from a few entities.
  void damage(bool keeps_one_half) {
    for (int count = 0; count < 6; ++count) {
      const Entity entity = any();
      if (!keeps_one_half || count % 2 == 0) world.remove<tock::Transform>(entity).value();
      if (!keeps_one_half || count % 2 == 1) world.remove<tock::GlobalTransform>(entity).value();
      damaged_.push_back(entity);
    }
  }

  void mend() {
    for (const Entity entity : std::exchange(damaged_, {})) {
      if (world.alive(entity)) world.insert_if_absent(entity, any_transform(), tock::GlobalTransform{}).value();
    }
  }

  World world;

 private:
  void grow() {
    while (world.size() < 4000) {
      Entities tree;
      while (tree.size() < shape_.tree_size) {
        const Entity node = world.spawn(any_transform(), tock::GlobalTransform{}).value();
        if (!tree.empty())
          world.insert(node, ChildOf{tree[tree.size() - 1 - random_.below(std::min(shape_.reach, tree.size()))]})
              .value();
        if (random_.below(50) == 0) world.insert(node, Concealed{}).value();
        tree.push_back(node);
      }
      spawned_.insert(spawned_.end(), tree.begin(), tree.end());
    }
  }

  Entity any() {
    Entity entity;
    while (!world.alive(entity)) entity = spawned_[random_.below(spawned_.size())];
    return entity;
  }

  tock::Transform any_transform() {
    const auto offset = [&] { return static_cast<float>(random_.between(1, 9)); };
    const auto sign = [&] { return random_.below(2) == 0 ? 1.0F : -1.0F; };
    return {{offset(), offset(), offset()}, {}, {sign(), sign(), 1}};
  }

  ForestShape shape_;
  Random random_;
  Entities spawned_;
  Entities damaged_;
};

/// Propagates, and compares every value and report with the reference.
void propagate_and_check(World& world, Executor& threads) {
  const ExpectedPropagation expected{world};
  std::vector<std::pair<Entity, std::string>> broken;
  for (const tock::Error& error : tock::propagate_transforms(world, threads)) {
    REQUIRE(error.code == ErrorCode::hierarchy_broken);
    broken.emplace_back(error.entity, error.component);
  }
  REQUIRE(broken == expected.broken);
  const auto is_wrong = [&](const auto& entry) {
    return *world.find<tock::GlobalTransform>(entry.first) != entry.second;
  };
  REQUIRE(std::ranges::count_if(expected.globals, is_wrong) == 0);
}

/// The bits of every global transform. Unlike its value, they tell the two zeros apart.
std::map<Entity, std::array<std::uint32_t, 16>> global_bits(const World& world) {
  std::map<Entity, std::array<std::uint32_t, 16>> bits;
  const auto note = [&](Entity entity, const tock::GlobalTransform& global, tock::IncludeHidden) {
    bits[entity] = std::bit_cast<std::array<std::uint32_t, 16>>(global);
  };
  world.each(note).value();
  return bits;
}

TEST_CASE("propagation in a churned forest equals plain recursion, on any threads") {
  const ForestShape shape =
      GENERATE(ForestShape{8, 8}, ForestShape{12, 2}, ForestShape{200, 1}, ForestShape{1500, 1500});
  const bool has_marks = GENERATE(true, false);
  same_on_any_threads([&](Executor& threads) {
    ChurnedForest forest{shape, has_marks, shape.tree_size};
    std::vector<std::uint64_t> checksums;
    for (std::size_t round = 0; round < 20; ++round) {
      // Few changes take the partial pass, and many take the full one.
      forest.churn(round % 3 == 1 ? 900 : 3);
      forest.move(std::array<std::size_t, 4>{2, 150, 600, 6000}[round % 4]);
      if (round % 7 == 3 || round % 7 == 4) forest.damage(round % 7 == 4);
      if (round % 7 == 6) forest.mend();
      if (round == 9) forest.world.restore(forest.world.snapshot().value()).value();
      if (round == 15) forest.world.shrink().value();
      propagate_and_check(forest.world, threads);
      checksums.push_back(forest.world.checksum().value());
    }
    return checksums;
  });
}

TEST_CASE("in a churned forest, exactly the global transforms with new bits count as changed") {
  ChurnedForest forest{GENERATE(ForestShape{8, 8}, ForestShape{200, 1}), true, 5};
  Executor threads = eager(Executor{GENERATE(1, 3)});
  Entities seen;
  Schedule watch;
  watch.add("watch", [&](tock::Query<tock::Changed<tock::GlobalTransform>, tock::IncludeHidden> query) {
    seen.clear();
    query.each([&](Entity entity) { seen.push_back(entity); });
    std::ranges::sort(seen);
  });
  forest.churn(2000);
  tock::propagate_transforms(forest.world, threads);
  watch.run(forest.world, threads);
  for (const std::size_t moves : {2U, 150U, 700U, 6000U}) {
    const auto before = global_bits(forest.world);
    forest.move(moves);
    propagate_and_check(forest.world, threads);
    Entities changed;
    for (const auto& [entity, bits] : global_bits(forest.world)) {
      if (bits != before.at(entity)) changed.push_back(entity);
    }
    watch.run(forest.world, threads);
    CHECK(seen == changed);
  }
}

TEST_CASE("a propagation that throws half way is made up for by the next") {
  /// Runs jobs on the calling thread, and throws in place of one run.
  struct FailingJobs final : tock::JobSystem {
    explicit FailingJobs(int runs) : runs_left{runs} {}
    [[nodiscard]] std::size_t thread_count() const noexcept override { return 2; }
    void run(std::size_t count, const Job& job) override {
      if (runs_left-- == 0) throw std::bad_alloc{};
      for (std::size_t index = 0; index < count; ++index) job(index, 0);
    }
    int runs_left;
  };
  ChurnedForest forest{{3, 1}, true, 9};
  Executor one{1};
  forest.churn(2000);
  forest.damage(false);
  propagate_and_check(forest.world, one);

  forest.move(900);
  Executor failing{std::make_unique<FailingJobs>(GENERATE(0, 1, 2))};
  CHECK_THROWS_AS(tock::propagate_transforms(forest.world, failing), std::bad_alloc);
  forest.move(900);
  propagate_and_check(forest.world, one);
}

}  // namespace
}  // namespace test

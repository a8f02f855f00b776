// Transform propagation in a world that has been played for a while, beside a fresh one of the same shape.
#include "contender.hpp"
#include "results.hpp"
#include "tock_components.hpp"

#include <cmath>
#include <string>
#include <vector>

namespace bench {
namespace {

/// The forest of the `propagate` workload.
class Forest {
 public:
  explicit Forest(u32 entities) : roots_{make_placed_forest(world_, entities)} {}

  /// In each tick, one tree in a hundred is replaced, and as many pairs of trees swap a branch. So rows and ids get
  /// scattered, and every tree keeps its shape.
  void churn(int ticks) {
    tock::Random random{1};
    const auto any_tree = [&] { return static_cast<u32>(random.below(roots_.size())); };
    for (int tick = 0; tick < ticks; ++tick) {
      for (std::size_t change = 0; change < roots_.size() / 100; ++change) {
        replace(any_tree());
        const tock::Entity first = roots_[any_tree()];
        const tock::Entity second = roots_[any_tree()];
        swap_branches(first, second);
      }
      nothing_else_.run(world_);
    }
  }

  /// The median nanoseconds for each entity, when all have moved.
  double time_propagation() {
    Samples times;
    for (int round = 0; round < 5; ++round) {
      // An old result must not pass for a new one.
      world_.each([](tock::Transform& /*local*/, tock::GlobalTransform& global) { global.matrix[12] = 0; });
      Stopwatch timed{round};
      timed([&] { nothing_else_.run(world_); });
      times.push_back(timed.nanoseconds() / double(world_.size()));
    }
    return median(times);
  }

  void check_result() const {
    double sum = 0;
    double want = 0;
    world_.each([&](tock::Entity entity, const tock::GlobalTransform& global) {
      sum += double(global.matrix[12]) + global.matrix[13] + global.matrix[14] + global.matrix[0];
      want += digest(expected_global(entity));
    });
    check(world_.size() == roots_.size() * tree_size, "size of the forest");
    check(std::abs(sum - want) <= 1e-6 * std::abs(want), "global transforms");
  }

 private:
  void replace(u32 tree) {
    world_.despawn(roots_[tree]).value();
    roots_[tree] = make_tree(world_, tree, [tree](int node) { return transform_of(tree * tree_size + u32(node)); });
  }

  void swap_branches(tock::Entity first, tock::Entity second) {
    const tock::Entity from_first = tock::children(world_, first).front();
    const tock::Entity from_second = tock::children(world_, second).front();
    world_.insert(from_first, tock::ChildOf{second}).value();
    world_.insert(from_second, tock::ChildOf{first}).value();
  }

  // NOLINTNEXTLINE(misc-no-recursion): the trees have three levels.
  [[nodiscard]] Global expected_global(tock::Entity entity) const {
    const auto& [t, q, s] = *world_.find<tock::Transform>(entity);
    const Local local{{t.x, t.y, t.z}, {q.x, q.y, q.z, q.w}, {s.x, s.y, s.z}};
    const auto* const child_of = world_.find<tock::ChildOf>(entity);
    return child_of != nullptr ? compose(expected_global(child_of->target), local) : to_affine(local);
  }

  tock::World world_;
  std::vector<tock::Entity> roots_;
  tock::Schedule nothing_else_;
};

void propagate_churned(const std::string& name, u32 count) {
  Forest fresh{count};
  Forest churned{count};
  churned.churn(300);
  Samples churned_times;
  Samples fresh_times;
  for (int turn = 0; turn < turns; ++turn) {
    churned_times.push_back(churned.time_propagation());
    fresh_times.push_back(fresh.time_propagation());
  }
  churned.check_result();
  fresh.check_result();
  results().push_back(Result::of(name, "fresh", churned_times, fresh_times, 1.2));
}

}  // namespace

void register_churn_benchmarks() {
  for (const u32 count : {100'000U, 1'000'000U}) {
    const std::string name = "propagate_churned/" + std::to_string(count);
    add_benchmark(name, [=] { propagate_churned(name, count); });
  }
}

}  // namespace bench

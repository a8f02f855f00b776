#pragma once

#include "common.hpp"

#include <vector>

namespace bench::mixed {

/// `Setup::count` of 100,000 entities are edited by id, and a later system visits those. Each library detects changes
/// in its own way, and so adds the systems in its own `Changes`.
template <class World>
class ChangesBase : public Scenario {
 public:
  void run() override {
    seen_ = 0;
    world_.tick();
  }

  u64 digest() override { return seen_; }

 protected:
  using Entity = typename World::Entity;

  explicit ChangesBase(const Setup& setup) {
    items = setup.count;
    world_.template use<Hull, Pos>();
  }

  void populate() {
    std::vector<Entity> ids(population);
    for (u32 i = 0; i < population; ++i) ids[i] = world_.make(Hull{i}, Pos{});
    const std::vector<u32> order = permutation(population);
    for (u32 i = 0; i < items; ++i) edited_.push_back(ids[order[i]]);
  }

  World world_;
  std::vector<Entity> edited_;
  u64 seen_ = 0;  ///< The sum of the changed values.
};

}  // namespace bench::mixed

#pragma once

#include "many_tables.hpp"

#include <numeric>
#include <vector>

namespace bench::mixed {

/// A tenth of `Setup::count` entities toggle one of five statuses: their own, or those of a scattered target.
template <class World>
class Statuses final : public Scenario {
 public:
  explicit Statuses(const Setup& setup) : targets_{permutation(setup.count)} {
    items = setup.count / 10;
    const bool is_scattered = setup.variant == Variant::scattered;
    if (!is_scattered) std::iota(targets_.begin(), targets_.end(), 0);
    World& world = tables_.world;
    if constexpr (requires { world.use_threads(1); }) world.use_threads(setup.threads);
    tables_.populate(targets_);
    world.template add_recording_system<Key>([this, is_scattered](Queue& queue, Entity self, Key& key) {
      const u32 dice = hash(key.index, round + 9);
      if (dice % 10 != 0) return;
      const u32 status = (dice >> 8) % status_count;
      const Entity target = is_scattered ? tables_.ids[targets_[key.index]] : self;
      key.mask ^= 1U << status;
      const bool gains = (key.mask >> status & 1) != 0;
      with_constant<status_count>(status, [&](auto index) {
        if (gains) {
          queue.insert(target, Status<index()>{key.index, {}});
        } else {
          queue.template remove<Status<index()>>(target);
        }
      });
    });
  }

  void run() override { tables_.world.tick(); }
  u64 digest() override { return tables_.digest(); }

 private:
  using Entity = typename World::Entity;
  using Queue = typename World::Queue;

  ManyTables<World> tables_;
  std::vector<u32> targets_;
};

}  // namespace bench::mixed

#pragma once

#include "common.hpp"

namespace bench::mixed {

/// A tenth of the entities die, and a hook records a spawn for each.
template <class World>
class HookRecords final : public Scenario {
 public:
  explicit HookRecords(const Setup& /*setup*/) {
    items = population / 10;
    world_.template use<Hull, Pos, Vel>();
    world_.template on_destroy<Hull>([](Queue& queue, const Hull& hull) {
      queue.spawn(Hull{hull.value + population}, Pos{float(hull.value), 1}, Vel{1, 2});
    });
    for (u32 i = 0; i < population; ++i) world_.make(Hull{i}, Pos{0, 0}, Vel{0, 0});
    world_.template add_recording_system<const Hull>([this](Queue& queue, Entity self, const Hull& hull) {
      if (hash(hull.value, round) % 10 == 0) queue.destroy(self);
    });
  }

  void run() override { world_.tick(); }
  u64 digest() override { return digest_of<Hull>(world_) + digest_of<Pos>(world_); }

 private:
  using Entity = typename World::Entity;
  using Queue = typename World::Queue;

  World world_;
};

}  // namespace bench::mixed

#pragma once

#include "common.hpp"

#include <vector>

namespace bench::mixed {

/// An empty spawn, some inserts, and now and then a despawn. Bevy's `spawn_commands` times this kind of work.
template <class World>
class SpawnThenInsert final : public Scenario {
 public:
  explicit SpawnThenInsert(const Setup& /*setup*/) {
    items = spawners;
    world_.template use<Key, Handle, Part<0>, Part<1>, Part<2>>();
    for (u32 i = 0; i < spawners; ++i) world_.make(Key{i, 0}, Handle{});
    world_.template add_recording_system<const Key, Handle>([](Queue& queue, Entity, const Key& key, Handle& made) {
      const Entity entity = queue.make();
      const u32 i = key.index;
      if (i % 2 == 0) queue.insert(entity, Part<0>{i, {}});
      if (i % 3 == 0) queue.insert(entity, Part<1>{i, {}});
      if (i % 4 == 0) queue.insert(entity, Part<2>{i, {}});
      if (i % 5 == 0) {
        queue.destroy(entity);
      } else {
        made.bits = World::to_bits(entity);
      }
    });
  }

  void prepare() override {
    std::vector<Entity> survivors;
    world_.template each<Handle>([&](Entity, const Handle& made) {
      if (made.bits != 0) survivors.push_back(World::from_bits(made.bits));
    });
    for (const Entity entity : survivors) world_.destroy(entity);
  }

  void run() override { world_.tick(); }

  u64 digest() override {
    return digest_of<Part<0>>(world_) + 3 * digest_of<Part<1>>(world_) + 5 * digest_of<Part<2>>(world_);
  }

 private:
  using Entity = typename World::Entity;
  using Queue = typename World::Queue;
  static constexpr u32 spawners = 10'000;

  World world_;
};

}  // namespace bench::mixed

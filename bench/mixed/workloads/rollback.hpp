#pragma once

#include "common.hpp"

#include <array>

namespace bench::mixed {

/// A saved state of the `Rollback` workload, with `save(world)` and `restore(world)`. Its `add_scenery(world, count)`
/// adds entities that never change. flecs 4 has no snapshots, and so has no specialisation.
template <class World>
class SavedState;

/// A frame restores a state, then runs and saves eight ticks of 1,000 entities. `Setup::count` more never change.
template <class World>
class Rollback final : public Scenario {
 public:
  explicit Rollback(const Setup& setup) {
    items = frames;
    world_.template use<Key, Pos, Vel, Age, Flag>();
    SavedState<World>::add_scenery(world_, setup.count);
    for (u32 i = 0; i < units; ++i) world_.make(Key{i, 0}, Pos{float(i), 0}, Vel{1, 2}, Age{i % lifetime, {}});
    add_systems();
    state_at(0).save(world_);
  }

  void run() override {
    for (u32 i = 0; i < frames; ++i) {
      state_at(frame_).restore(world_);
      for (u32 tick = 1; tick <= ticks_per_frame; ++tick) {
        world_.tick();
        state_at(frame_ + tick).save(world_);
      }
      ++frame_;
    }
  }

  u64 digest() override { return digest_of<Pos>(world_) + digest_of<Flag>(world_) + digest_of<Age>(world_); }

 private:
  using Entity = typename World::Entity;
  using Queue = typename World::Queue;
  using Age = Part<0>;
  static constexpr u32 frames = 10, ticks_per_frame = 8, units = 1000, lifetime = 60;

  SavedState<World>& state_at(u32 tick) { return ring_[tick % ring_.size()]; }

  void add_systems() {
    world_.template add_system<Pos, const Vel>([](Pos& at, const Vel& speed) {
      at.x += speed.x;
      at.y += speed.y;
    });
    world_.template add_system<const Pos, Vel>([](const Pos& at, Vel& speed) {
      if (at.y > 50) speed.y = -2;
    });
    world_.template add_system<Flag>([](Flag& flag) { ++flag.value; });
    world_.template add_recording_system<Key, Age>([](Queue& queue, Entity self, Key& key, Age& age) {
      if (++age.value >= lifetime) {
        queue.destroy(self);
        queue.spawn(Key{key.index + units, 0}, Pos{0, 0}, Vel{2, 1}, Age{});
        return;
      }
      if (hash(key.index, age.value) % 50 != 0) return;
      key.mask ^= 1;
      if (key.mask != 0) {
        queue.insert(self, Flag{0});
      } else {
        queue.template remove<Flag>(self);
      }
    });
  }

  World world_;
  std::array<SavedState<World>, ticks_per_frame + 1> ring_;
  u32 frame_ = 0;
};

}  // namespace bench::mixed

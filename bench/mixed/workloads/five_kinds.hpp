#pragma once

#include "common.hpp"

namespace bench::mixed {

/// Each entity records five kinds of command: interleaved in one system, or apart in a system for each kind.
template <class World>
class FiveKinds final : public Scenario {
 public:
  explicit FiveKinds(const Setup& setup) {
    items = 5 * recorders;
    world_.template use<Key, Handle, Pos, Vel, Flag, Part<0>, Part<1>>();
    world_.use_hierarchy();
    for (u32 i = 0; i < recorders; ++i) world_.make(Key{i, 0}, Handle{}, Pos{float(i), 0}, Part<1>{i, {}});
    if (setup.variant == Variant::interleaved) {
      add_system<despawns | spawns | inserts | spawns_child | removes>();
    } else {
      add_system<despawns>();
      add_system<spawns>();
      add_system<inserts>();
      add_system<spawns_child>();
      add_system<removes>();
    }
  }

  void run() override { world_.tick(); }

  u64 digest() override {
    return digest_of<Pos>(world_) + digest_of<Flag>(world_) + 3 * digest_by_key<Part<0>>(world_) +
           5 * digest_by_key<Part<1>>(world_);
  }

 private:
  using Entity = typename World::Entity;
  using Queue = typename World::Queue;
  static constexpr u32 recorders = 20'000;
  static constexpr int despawns = 1, spawns = 2, inserts = 4, spawns_child = 8, removes = 16;

  template <int Kinds>
  void add_system() {
    world_.template add_recording_system<const Key, Handle>(
        [this](Queue& queue, Entity self, const Key& key, Handle& made) {
          this->template record<Kinds>(queue, self, key, made);
        });
  }

  template <int Kinds>
  TOCK_BENCH_INLINE void record(Queue& queue, Entity self, const Key& key, Handle& made) const {
    const u32 i = key.index;
    if constexpr ((Kinds & despawns) != 0) {
      if (made.bits != 0) queue.destroy(World::from_bits(made.bits));
    }
    if constexpr ((Kinds & spawns) != 0) made.bits = World::to_bits(queue.make(Pos{float(i), float(round)}, Vel{1, 2}));
    if constexpr ((Kinds & inserts) != 0) insert_one_part(queue, self, i);
    if constexpr ((Kinds & spawns_child) != 0)
      queue.make_child(World::from_bits(made.bits), Pos{1, float(i)}, Flag{i + round});
    if constexpr ((Kinds & removes) != 0) remove_other_part(queue, self);
  }

  TOCK_BENCH_INLINE void insert_one_part(Queue& queue, Entity self, u32 value) const {
    if (round % 2 != 0) {
      queue.insert(self, Part<0>{value, {}});
    } else {
      queue.insert(self, Part<1>{value, {}});
    }
  }

  TOCK_BENCH_INLINE void remove_other_part(Queue& queue, Entity self) const {
    if (round % 2 != 0) {
      queue.template remove<Part<1>>(self);
    } else {
      queue.template remove<Part<0>>(self);
    }
  }

  World world_;
};

}  // namespace bench::mixed

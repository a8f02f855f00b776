#pragma once

#include "many_tables.hpp"

#include <utility>

namespace bench::mixed {

/// Iteration over 224 small tables, by one system or by 53.
template <class World>
class SmallTables final : public Scenario {
 public:
  explicit SmallTables(const Setup& setup) : spawns_{setup.variant == Variant::many_systems_with_spawn} {
    tables_.world.template add_group_system<GroupPos, const GroupVel>([](GroupPos& at, const GroupVel& speed) {
      at.x += speed.x;
      at.y += speed.y;
    });
    if (setup.variant == Variant::one_system) {
      constexpr u32 entities = 224 * 20;
      tables_.populate(permutation(entities));
      items = ticks * entities;
    } else {
      for (int copy = 0; copy < 2; ++copy) add_systems(typename ManyTables<World>::OptionalParts{});
      tables_.populate(permutation(1000));
      items = ticks;
    }
  }

  void run() override {
    World& world = tables_.world;
    for (u32 tick = 0; tick < ticks; ++tick) {
      if (spawns_) world.destroy(world.make(Key{}));
      world.tick();
    }
  }

  u64 digest() override { return tables_.digest(); }

 private:
  static constexpr u32 ticks = 20;

  template <class T>
  void add_system() {
    tables_.world.template add_system<T, const Part<0>>([](T& part, const Part<0>& base) { part.value += base.value; });
  }

  template <int... Offset>
  void add_systems(std::integer_sequence<int, Offset...> /*offsets*/) {
    (add_system<Part<3 + Offset>>(), ...);
  }

  ManyTables<World> tables_;
  bool spawns_;
};

}  // namespace bench::mixed

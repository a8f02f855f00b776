#pragma once

#include <tock/tock.hpp>

#include "inputs.hpp"

#include <array>
#include <vector>

namespace bench {

TOCK_COMPONENT(Position, x, y, z);
TOCK_COMPONENT(Velocity, x, y, z);
TOCK_COMPONENT(Health, value);
TOCK_COMPONENT(Burning, value);
TOCK_COMPONENT(Id, value);
TOCK_COMPONENT(Emitter, index);

struct SparseBurning : Burning {
  static constexpr bool sparse = true;
};
TOCK_COMPONENT(SparseBurning, value);

inline tock::Transform transform_of(u32 i) {
  const auto [t, q, s] = local_of(i);
  return {{t[0], t[1], t[2]}, {q[0], q[1], q[2], q[3]}, {s[0], s[1], s[2]}};
}

/// Returns the root. `extra(node)` is one more component for each node, if given.
template <class... Extra>
tock::Entity make_tree(tock::World& world, u32 tree, Extra... extra) {
  std::array<tock::Entity, tree_size> nodes{world.spawn(node_position(tree, 0), extra(0)...).value()};
  for (int k = 1; k < tree_size; ++k)
    nodes[k] = world.spawn(node_position(tree, k), tock::ChildOf{nodes[tree_parent[k]]}, extra(k)...).value();
  return nodes[0];
}

/// Switches transforms on, and returns the roots.
inline std::vector<tock::Entity> make_placed_forest(tock::World& world, u32 entities) {
  tock::use_transforms(world).value();
  std::vector<tock::Entity> roots(entities / tree_size);
  for (u32 tree = 0; tree < roots.size(); ++tree)
    roots[tree] = make_tree(world, tree, [tree](int node) { return transform_of(tree * tree_size + u32(node)); });
  return roots;
}

template <class System>
tock::Schedule schedule_of(System system) {
  tock::Schedule schedule;
  schedule.each("system", system);
  return schedule;
}

}  // namespace bench

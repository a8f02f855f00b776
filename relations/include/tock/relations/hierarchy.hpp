#pragma once

#include <tock/relations/relation.hpp>

namespace tock {

/// Puts an entity under a parent, as its last child. Inserting it again reparents, and removing it detaches.
/// Children are despawned with their parent.
struct ChildOf {
  Entity target;
  static constexpr Relation relation{.mirror = "Children", .linked_spawn = true, .acyclic = true};
};
TOCK_COMPONENT(ChildOf, target);

/// On a parent: its children, in order.
using Children = Mirror<ChildOf>;

/// The null entity for a root, and for a dead entity.
[[nodiscard]] inline Entity parent(Structure world, Entity child) noexcept { return target<ChildOf>(world, child); }

/// In the order they were attached.
[[nodiscard]] inline SourceRange children(Structure world, Entity parent) noexcept {
  return sources<ChildOf>(world, parent);
}

}  // namespace tock

#pragma once

#include "relation_keeper.hpp"

#include <span>
#include <vector>

namespace tock::detail {

struct KnownRelation {
  const ComponentType* type;
  const RelationKeeper* keeper;
};

/// In name order.
[[nodiscard]] std::vector<KnownRelation> relations_of(const World& world);

/// The entities that despawning these living ones would take, breadth first from them.
[[nodiscard]] std::vector<Entity> linked_subtree(const World& world, std::span<const KnownRelation> relations,
                                                 std::vector<Entity> tops);

}  // namespace tock::detail

// The operations folder has the commands that reorder, move or despawn the sources of a relation. It may use links.
#include <tock/core/extension.hpp>
#include <tock/relations/operations.hpp>

#include "links/subtree.hpp"

#include <algorithm>
#include <string>
#include <vector>

namespace tock::detail {

Result<Entity> target_for_placing(const World& world, const ComponentType& relation, Entity source, Placement placement,
                                  Entity sibling) {
  const auto refuse = [&](ErrorCode code, const char* cause = "") {
    return Error{.code = code, .target = sibling, .component = std::string{relation.name}, .detail = cause};
  };
  const bool by_itself = placement == Placement::first;
  if (!world.alive(source)) return refuse(ErrorCode::stale_entity);
  if (!by_itself && !world.alive(sibling)) return refuse(ErrorCode::dead_target, "the sibling is not alive");
  const RelationKeeper* const keeper = RelationKeeper::of(world, relation);
  const Links* const links = Position::of(keeper, by_itself ? source : sibling).links;
  if (links == nullptr || links->target == Cell::none) {
    return refuse(ErrorCode::missing_component, by_itself ? "" : "the sibling lacks the relation");
  }
  if (keeper->options().displaces && !by_itself && source != sibling) {
    return refuse(ErrorCode::already_present, "a source of a one-to-one relation has no siblings");
  }
  return world.cells().entity(links->target);
}

Result<void> place(World& world, const ComponentType& relation, Entity source, Placement placement, Entity sibling,
                   const Permits& permits) {
  Entity next =
      placement == Placement::first ? sources(world, relation, target(world, relation, source)).front() : sibling;
  if (placement == Placement::after) RelationKeeper::of(world, relation)->next_sources({&sibling, 1}, {&next, 1});
  return reorder_mirror(world, relation, source, next, permits);
}

Result<void> despawn_sources_of(World& world, const ComponentType& relation, Entity target) {
  const SourceRange listed = sources(world, relation, target);
  const std::vector<Entity> doomed{listed.begin(), listed.end()};
  if (std::ranges::count(linked_subtree(world, relations_of(world), doomed), target) != 0) {
    return Error{.code = ErrorCode::cycle,
                 .component = std::string{relation.name},
                 .detail = "the target would be despawned with its sources"};
  }
  for (const Entity source : doomed) {
    if (Result<void> despawned = world.despawn(source); !despawned) return despawned;
  }
  return {};
}

}  // namespace tock::detail

#include <tock/relations/relation.hpp>

#include "relation_keeper.hpp"

#include <utility>

namespace tock {

std::unique_ptr<Keeper> detail::make_relation_keeper(Cells cells, const Relation& options, std::size_t target_offset) {
  return std::make_unique<RelationKeeper>(cells, options, target_offset);
}

Entity target(Structure world, const ComponentType& relation, Entity source) noexcept {
  const detail::Links* const links = detail::Position::of(detail::RelationKeeper::of(world, relation), source).links;
  return links != nullptr ? world.cells().entity(links->target) : Entity{};
}

SourceRange sources(Structure world, const ComponentType& relation, Entity target) noexcept {
  return detail::sources_at(detail::Position::of(detail::RelationKeeper::of(world, relation), target));
}

Result<const ComponentType&> define_relation(World& world, ComponentSpec spec, const Relation& options) {
  if (options.mirror.empty()) {
    return Error{.code = ErrorCode::invalid_argument,
                 .component = spec.name,
                 .detail = "a relation needs a name for its mirror"};
  }
  spec.fields.insert(spec.fields.begin(), {"target", Kind::entity});
  spec.immutable = true;
  return world.define(spec, detail::make_relation_keeper(world.cells(), options, 0));
}

}  // namespace tock

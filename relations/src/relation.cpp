#include <tock/relations/relation.hpp>

#include "relation_keeper.hpp"

#include <utility>

namespace tock {

std::unique_ptr<Keeper> detail::make_relation_keeper(Cells cells, const Relation& options, std::size_t target_offset) {
  return std::make_unique<RelationKeeper>(cells, options, target_offset);
}

SourceRange sources(const World& world, const ComponentType& relation, Entity target) noexcept {
  const detail::RelationKeeper* const keeper = detail::RelationKeeper::of(world, relation);
  const detail::Links* const links = keeper != nullptr ? keeper->links().find(world.cells().find(target)) : nullptr;
  return links != nullptr ? SourceRange{*links} : SourceRange{};
}

Result<const ComponentType&> define_relation(World& world, ComponentSpec spec, const Relation& options) {
  if (options.mirror.empty()) {
    return Error{.code = ErrorCode::invalid_argument,
                 .component = spec.name,
                 .detail = "a relation needs a name for its mirror"};
  }
  spec.fields.insert(spec.fields.begin(), {"target", Kind::entity});
  spec.immutable = true;
  Result<const ComponentType&> type = world.define(spec);
  if (!type) return type;
  const std::size_t target_offset = type->value->fields.front().offset;
  Result<void> kept = world.add_keeper(*type, detail::make_relation_keeper(world.cells(), options, target_offset));
  return kept ? type : std::move(kept).error();
}

}  // namespace tock

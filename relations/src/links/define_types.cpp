#include <tock/relations/define_types.hpp>

#include "relation_keeper.hpp"

#include <algorithm>

namespace tock {

namespace {

std::unique_ptr<Keeper> make_saved_mirror(World& world, const ComponentType& type, const SavedType& saved) {
  using detail::RelationKeeper;
  const auto keeper = std::ranges::find(saved.keepers, RelationKeeper::kind, &SavedType::KeeperInfo::kind);
  const auto target = std::ranges::find(type.value->fields, std::string_view{"target"}, &Field::name);
  if (keeper == saved.keepers.end() || target == type.value->fields.end() || target->type->kind != Kind::entity)
    return nullptr;
  return detail::make_relation_keeper(world.cells(), RelationKeeper::options_from(saved.mirror, keeper->settings),
                                      target->offset);
}

}  // namespace

Result<void> define_types(World& world, const SavedTypes& types) {
  return detail::define_types(world, types, &make_saved_mirror);
}

}  // namespace tock

#include <tock/core/extension.hpp>
#include <tock/relations/index.hpp>

#include "index_keeper.hpp"

#include <memory>
#include <string>

namespace tock::detail {

namespace {

Error invalid_index(const ComponentType& type, const char* cause) {
  return {.code = ErrorCode::invalid_argument, .component = std::string{type.name}, .detail = cause};
}

}  // namespace

Result<void> add_index(World& world, const ComponentType& type) {
  if (world.keeper(type, IndexKeeper::kind) != nullptr) return {};
  if (type.value->kind == Kind::record && type.value->fields.empty())
    return invalid_index(type, "an index needs a component with fields");
  return add_keeper(world, type, std::make_unique<IndexKeeper>(world.cells(), *type.value));
}

Result<IndexRange> indexed(Structure world, const ComponentType& type, const void* value) {
  const Keeper* const keeper = world.keeper(type, IndexKeeper::kind);
  if (keeper == nullptr) return invalid_index(type, "the world has no index of this component; call add_index first");
  return IndexRange{static_cast<const IndexKeeper*>(keeper)->find(value)};
}

}  // namespace tock::detail

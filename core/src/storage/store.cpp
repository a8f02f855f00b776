#include "store.hpp"

#include <algorithm>

namespace tock::detail {

WorldView::WorldView(Allocator& for_entities, Allocator& for_side_storage)
    : directory{for_entities},
      cells{Internals::make<Cells>(directory, for_side_storage)},
      write_marks{for_side_storage} {}

Store::Store(Allocator* source)
    : AllocatorOwner{std::make_shared<WorldAllocators>(source)},
      WorldView{allocators->entities, allocators->side_storage} {}

std::span<Component* const> Store::components_of(Cell cell, std::vector<Component*>& merged) const {
  const std::span<Component* const> in_table = tables[directory.record(cell).table()].components();
  merged.clear();
  for (Component* component : registry.sparse()) {
    if (!component->sparse->has(cell)) continue;
    if (merged.empty()) merged.assign(in_table.begin(), in_table.end());
    merged.insert(std::ranges::upper_bound(merged, component, NameOrder{}), component);
  }
  return merged.empty() ? in_table : merged;
}

Error Store::why_absent(Entity entity, const ComponentType& type) const {
  if (registry.find(type) == nullptr) {
    if (Result<void> usable = registry.check_usable(type); !usable) return std::move(usable).error();
  }
  return {.code = directory.find(entity) != Cell::none ? ErrorCode::missing_component : ErrorCode::stale_entity,
          .entity = entity,
          .component = std::string{type.name}};
}

}  // namespace tock::detail

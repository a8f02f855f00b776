#pragma once

#include "../storage/move_values.hpp"
#include "../storage/store.hpp"

// The steps of freeing despawned entities, whose hooks have run and whose survivors have moved.
namespace tock::detail {

/// Whether `forget_outside_tables` has anything to do in this world.
[[nodiscard]] inline bool has_storage_outside_tables(const Registry& registry) noexcept {
  return !registry.keepers().empty() || !registry.tracked().empty() || !registry.sparse().empty();
}

/// Takes doomed entities out of keepers, change logs and sparse storage.
TOCK_DETAIL_INLINE inline void forget_outside_tables(Store& store, std::span<const Cell> doomed) noexcept {
  const Directory& directory = store.directory;
  for (const KeptComponent& kept : store.registry.keepers()) kept.keeper->forget(doomed);
  for (const Component* component : store.registry.tracked()) {
    for (const Cell cell : doomed) {
      if (component->value_of(directory, cell) != nullptr) component->changes->removed(directory.entity_at(cell));
    }
  }
  if (!store.registry.sparse().empty()) store.registry.forget_sparse(doomed);
}

/// Frees an entity's id and record, and returns the row whose values are still to be erased.
TOCK_DETAIL_INLINE inline Row free_row(Directory& directory, Table& table, Cell cell) noexcept {
  const Row row = directory.record(cell).row();
  table.drop_row(row, directory);
  directory.vacate(cell);
  return row;
}

TOCK_DETAIL_INLINE inline void free_one(Store& store, Cell cell) noexcept {
  Table& table = store.tables[store.directory.record(cell).table()];
  const Row used = table.size();
  const Row row = free_row(store.directory, table, cell);
  for (Column& column : table.columns()) erase_values(column, row, used);
}

}  // namespace tock::detail

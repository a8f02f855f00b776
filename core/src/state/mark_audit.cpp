#include "mark_audit.hpp"

#include <tock/core/hash.hpp>

#include "../types/encode.hpp"
#include "../types/row_hash.hpp"
#include "keeper_terms.hpp"
#include "state.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace tock::detail {
namespace {

Error missed(const char* what, Entity entity = {}, const Component* component = nullptr) {
  return {.code = ErrorCode::broken_invariant,
          .entity = entity,
          .component = component != nullptr ? std::string{component->type.name} : "",
          .detail = std::string{what} +
                    " changed without write access, so checksums and snapshots would miss it. The usual causes are a "
                    "pointer that was kept too long, a mutable member and a const_cast"};
}

bool are_equal(const Component& component, const std::byte* left, const std::byte* right) {
  const ComponentType& type = component.type;
  if (type.lifetime.relocate == nullptr && std::memcmp(left, right, type.size()) == 0) return true;
  // What a field list leaves out, such as a cache, may differ.
  if (type.value != nullptr) return stable_bytes(*type.value, left) == stable_bytes(*type.value, right);
  return type.lifetime.relocate != nullptr;
}

Result<void> compare_table(Table& table, const TableState& saved) {
  if (!std::ranges::equal(saved.ids, std::span{table.entities(), table.size()})) return missed("the rows of a table");
  for (std::size_t i = 0; i < saved.columns.size(); ++i) {
    const Component& component = *saved.components[i];
    for (Row row = 0; row < table.size(); ++row) {
      if (!are_equal(component, table.columns()[i].at(row), saved.columns[i].at(row)))
        return missed("a value", saved.ids[row], &component);
    }
  }
  return {};
}

Result<void> compare_component(const Directory& directory, const Component& component, const ComponentState& saved) {
  const auto* const resource = static_cast<const std::byte*>(component.resource);
  if (saved.resource.size() != (resource != nullptr ? 1U : 0U) ||
      (resource != nullptr && !are_equal(component, resource, saved.resource.at(0))))
    return missed("a resource", {}, &component);
  const auto same_stamps = [](Stamps left, Stamps right) {
    return left.added == right.added && left.changed == right.changed;
  };
  if (component.changes && !std::ranges::equal(component.changes->stamps(), saved.stamps.by_cell, same_stamps))
    return missed("change detection", {}, &component);
  if (!component.sparse) return {};
  if (!std::ranges::equal(component.sparse->cells(), saved.sparse_cells))
    return missed("the rows of sparse storage", {}, &component);
  for (Row row = 0; row < saved.sparse_cells.size(); ++row) {
    if (!are_equal(component, component.sparse->values().at(row), saved.sparse_values.at(row)))
      return missed("a value", directory.entity_at(saved.sparse_cells[row]), &component);
  }
  return {};
}

Result<void> compare_all(const Engine& engine, const State& saved) {
  for (std::size_t index = 0; index < engine.directory.cell_count(); ++index) {
    const auto cell = static_cast<Cell>(index);
    if (std::bit_cast<std::uint64_t>(engine.directory.record(cell)) !=
        std::bit_cast<std::uint64_t>(saved.directory.record(cell)))
      return missed("the record of an entity", engine.directory.entity_at(cell));
  }
  for (std::size_t i = 0; i < saved.tables.size(); ++i) {
    if (Result<void> same = compare_table(*engine.tables.in_order()[i], saved.tables[i]); !same) return same;
  }
  for (const auto& component : engine.registry.components()) {
    if (component->type.local) continue;
    if (Result<void> same = compare_component(engine.directory, *component, saved.components[component->index]); !same)
      return same;
  }
  return {};
}

/// The checksum as `docs/determinism.md` defines it, without `keeper_terms` and with nothing cached.
std::uint64_t plain_checksum(const Engine& engine) {
  std::uint64_t sum = clock_term(engine.tick, engine.seed);
  std::vector<Component*> merged;
  Bytes bytes;
  for (const Table* table : engine.tables.in_order()) {
    for (const Entity entity : std::span{table->entities(), table->size()}) {
      const Cell cell = engine.directory.find(entity);
      std::uint64_t seed = 0;
      bytes.clear();
      put(bytes, entity.to_bits());
      for (const Component* component : engine.components_of(cell, merged)) {
        if (component->type.local) continue;
        seed = stable_hash(component->type.name, seed);
        encode(*component->type.value, component->value_of(engine.directory, cell), bytes);
      }
      sum += stable_hash(bytes, seed);
    }
  }
  for (const auto& component : engine.registry.components()) {
    const ComponentType& type = component->type;
    if (component->resource != nullptr && !type.local)
      sum += resource_term(type.name, stable_bytes(*type.value, component->resource));
    if (paged_mirror_of(*component) != nullptr) sum += whole_mirror_terms(engine.directory, *component);
  }
  return sum;
}

}  // namespace

Result<void> MarkAudit::check(const World& world) {
  const Engine& engine = Engine::of(world);
  if (world.snapshot(copy_)) {
    if (Result<void> same = compare_all(engine, State::of(copy_)); !same) return same;
  }
  const Result<std::uint64_t> checksum = world.checksum();
  if (!checksum || *checksum == keeper_terms(engine).value() + plain_checksum(engine)) return {};
  return missed("a value or the order of a mirror");
}

}  // namespace tock::detail

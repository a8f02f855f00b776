#include <tock/core/hash.hpp>
#include <tock/core/world.hpp>

#include "encode.hpp"
#include "engine.hpp"
#include "refusals.hpp"
#include "row_hash.hpp"

#include <algorithm>
#include <array>

namespace tock {
namespace detail {
namespace {

/// An entity's hash is that of its encoded id and values, seeded by its components' names.
std::uint64_t hash_entity(const Directory& directory, Cell cell, std::span<Component* const> components, Bytes& bytes) {
  std::uint64_t seed = 0;
  bytes.clear();
  put(bytes, directory.entity_at(cell).to_bits());
  for (const Component* component : components) {
    if (component->type.local) continue;
    seed = stable_hash(component->type.name, seed);
    encode(*component->type.value, component->value_of(directory, cell), bytes);
  }
  return stable_hash(bytes, seed);
}

std::uint64_t table_share(const Directory& directory, const Table& table) {
  std::vector<RowPiece> row{{table.entities(), sizeof(Entity), sizeof(Entity)}};
  std::vector<Piece> pieces;
  std::uint64_t seed = 0;
  bool flat = little_endian;
  for (const Component* component : table.components()) {
    seed = stable_hash(component->type.name, seed);
    pieces.clear();
    flat = flat && append_pieces(*component->type.value, 0, pieces);
    for (const Piece& piece : pieces)
      row.push_back({component->column(table.id()) + piece.offset, component->type.size(), piece.size});
  }
  if (flat) return sum_of_rows(row, table.size(), seed);

  std::uint64_t sum = 0;
  Bytes bytes;
  for (const Entity entity : std::span{table.entities(), table.size()}) {
    sum += hash_entity(directory, directory.find(entity), table.components(), bytes);
  }
  return sum;
}

/// What sparse components add to the tables' sums: their entities' hashes are taken again, with them.
std::uint64_t sparse_share(const Engine& engine) {
  const auto counts = [](const Component* component) { return component->type.sparse && !component->type.local; };
  std::uint64_t sum = 0;
  std::vector<Component*> merged;
  Bytes bytes;
  for (const Component* component : engine.registry.sparse()) {
    for (const Cell cell : counts(component) ? component->sparse->cells() : std::span<const Cell>{}) {
      const std::span<Component* const> all = engine.components_of(cell, merged);
      if (*std::ranges::find_if(all, counts) != component) continue;
      const Table& table = engine.tables[engine.directory.record(cell).table()];
      sum += hash_entity(engine.directory, cell, all, bytes);
      sum -= hash_entity(engine.directory, cell, table.components(), bytes);
    }
  }
  return sum;
}

/// The values already say who each source's target is. Each source adds who comes after it.
std::uint64_t mirror_share(const Keeper& keeper, std::span<const Entity> sources) {
  const std::uint64_t seed = stable_hash(keeper.options().kept_name);
  std::uint64_t sum = 0;
  std::array<Entity, batch_rows> next;
  for (std::size_t first = 0; first < sources.size(); first += next.size()) {
    const std::span<const Entity> some = sources.subspan(first, std::min(next.size(), sources.size() - first));
    keeper.next_sources(some, {next.data(), some.size()});
    for (std::size_t i = 0; i < some.size(); ++i) sum += stable_hash(std::array{some[i], next[i]}, seed);
  }
  return sum;
}

std::uint64_t keeper_share(const Directory& directory, const Component& component) {
  std::uint64_t sum = 0;
  for (const std::unique_ptr<Keeper>& keeper : component.keepers)
    sum += keeper_term(component.type.name, keeper->save());
  const Keeper* const mirror = component.mirror();
  if (mirror == nullptr) return sum;
  for (const Table* table : component.tables) sum += mirror_share(*mirror, {table->entities(), table->size()});
  return component.sparse ? sum + mirror_share(*mirror, component.sparse->entities(directory)) : sum;
}

}  // namespace
}  // namespace detail

Result<std::uint64_t> World::checksum() const {
  using namespace detail;
  if (engine_->phase == Phase::applying)
    return Error{.code = ErrorCode::world_locked, .detail = "a hook may not take a checksum"};
  std::uint64_t sum = clock_term(tick(), seed());
  for (const auto& component : engine_->registry.components()) {
    const ComponentType& type = component->type;
    if (type.local) continue;
    if (type.value == nullptr && (component->resource != nullptr || component->holder_count() != 0))
      return undescribed(type);
    if (component->resource != nullptr) sum += resource_term(type.name, stable_bytes(*type.value, component->resource));
    sum += keeper_share(engine_->directory, *component);
  }
  for (const Table* table : engine_->tables.in_order()) {
    if (table->size() != 0) sum += table_share(engine_->directory, *table);
  }
  return sum + sparse_share(*engine_);
}

}  // namespace tock

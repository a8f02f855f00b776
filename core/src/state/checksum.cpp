#include "checksum.hpp"

#include <tock/core/hash.hpp>
#include <tock/core/world.hpp>

#include "../support/refusals.hpp"
#include "../types/encode.hpp"
#include "../types/row_hash.hpp"
#include "engine.hpp"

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

std::uint64_t table_share(const Directory& directory, const Table& table, Row first, Row count) {
  std::vector<RowPiece> row{{table.entities() + first, sizeof(Entity), sizeof(Entity)}};
  std::vector<Piece> pieces;
  std::uint64_t seed = 0;
  bool flat = little_endian;
  for (const Component* component : table.components()) {
    seed = stable_hash(component->type.name, seed);
    pieces.clear();
    flat = flat && append_pieces(*component->type.value, 0, pieces);
    for (const Piece& piece : pieces)
      row.push_back({component->column(table.id()) + first * component->type.size() + piece.offset,
                     component->type.size(), piece.size});
  }
  if (flat) return sum_of_rows(row, count, seed);

  std::uint64_t sum = 0;
  Bytes bytes;
  for (const Entity entity : std::span{table.entities() + first, count}) {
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
    if constexpr (little_endian) {
      const std::array<RowPiece, 2> pair{
          {{some.data(), sizeof(Entity), sizeof(Entity)}, {next.data(), sizeof(Entity), sizeof(Entity)}}};
      sum += sum_of_rows(pair, some.size(), seed);
    } else {
      for (std::size_t i = 0; i < some.size(); ++i) sum += stable_hash(std::array{some[i], next[i]}, seed);
    }
  }
  return sum;
}

std::uint64_t keeper_share(const Directory& directory, const Component& component) {
  std::uint64_t sum = 0;
  for (const std::unique_ptr<Keeper>& keeper : component.keepers)
    sum += keeper_term(component.type.name, keeper->save());
  const Keeper* const mirror = component.mirror();
  return mirror != nullptr && component.sparse ? sum + mirror_share(*mirror, component.sparse->entities(directory))
                                               : sum;
}

std::uint64_t share_outside_tables(const Engine& engine) {
  std::uint64_t sum = clock_term(engine.tick, engine.seed) + sparse_share(engine);
  for (const auto& component : engine.registry.components()) {
    const ComponentType& type = component->type;
    if (type.local) continue;
    if (component->resource != nullptr) sum += resource_term(type.name, stable_bytes(*type.value, component->resource));
    sum += keeper_share(engine.directory, *component);
  }
  return sum;
}

}  // namespace

Result<ChecksumTerms> ChecksumTerms::of(const Engine& engine) {
  constexpr Row slice_rows = 8192;
  if (engine.phase == Phase::applying)
    return Error{.code = ErrorCode::world_locked, .detail = "a hook may not take a checksum"};
  for (const auto& component : engine.registry.components()) {
    const ComponentType& type = component->type;
    if (!type.local && type.value == nullptr && (component->resource != nullptr || component->holder_count() != 0))
      return undescribed(type);
  }
  ChecksumTerms terms{engine};
  for (const Table* table : engine.tables.in_order()) {
    for (Row first = 0; first < table->size(); first += slice_rows)
      terms.slices_.push_back({table, first, std::min(slice_rows, table->size() - first)});
  }
  return terms;
}

std::uint64_t ChecksumTerms::operator[](std::size_t index) const {
  if (index == 0) return share_outside_tables(*engine_);
  const auto [table, first, count] = slices_[index - 1];
  std::uint64_t sum = table_share(engine_->directory, *table, first, count);
  for (const Component* component : table->components()) {
    if (const Keeper* const mirror = component->mirror())
      sum += mirror_share(*mirror, {table->entities() + first, count});
  }
  return sum;
}

}  // namespace detail

Result<std::uint64_t> World::checksum() const {
  return detail::ChecksumTerms::of(*engine_).transform([](const detail::ChecksumTerms& terms) {
    std::uint64_t sum = 0;
    for (std::size_t index = 0; index < terms.size(); ++index) sum += terms[index];
    return sum;
  });
}

}  // namespace tock

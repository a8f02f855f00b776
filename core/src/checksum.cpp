#include <tock/core/hash.hpp>
#include <tock/core/world.hpp>

#include "encode.hpp"
#include "engine.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <string>

namespace tock {

std::uint64_t stable_hash(std::string_view text, std::uint64_t seed) noexcept {
  return XXH3_64bits_withSeed(text.data(), text.size(), seed);
}

std::uint64_t stable_hash(std::span<const Entity> entities, std::uint64_t seed) {
  if constexpr (std::endian::native == std::endian::little) {
    return XXH3_64bits_withSeed(entities.data(), entities.size_bytes(), seed);
  } else {
    detail::Bytes bytes;
    for (const Entity entity : entities) detail::encode(entity.to_bits(), bytes);
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
  }
}

std::string stable_bytes(const ValueType& type, const void* value) {
  detail::Bytes bytes;
  detail::encode(type, value, bytes);
  return bytes;
}

namespace detail {
namespace {

Error undescribed(const Component& component) {
  return {.code = ErrorCode::undescribed_component,
          .component = std::string{component.type.name},
          .detail = "a checksum needs TOCK_COMPONENT or TOCK_OPAQUE_COMPONENT for each component and resource"};
}

/// Sums one table's hashes. An entity's hash is that of its encoded id and values, seeded by its components' names.
class TableHasher {
 public:
  explicit TableHasher(const Table& table) : table_{&table} {
    add_column(value_type_of<Entity>, reinterpret_cast<const std::byte*>(table.entities()), sizeof(Entity));
    for (const Component* component : table.components()) {
      seed_ = stable_hash(component->type.name, seed_);
      add_column(*component->type.value, component->column(table.id()), component->type.lifetime.size);
    }
  }

  [[nodiscard]] std::uint64_t sum() const { return flat_ ? sum_by_blocks() : sum_by_rows(); }

 private:
  struct Source {
    const ValueType* type;
    const std::byte* first;
    std::size_t stride;
    std::vector<Piece> pieces{};
  };

  void add_column(const ValueType& type, const std::byte* first, std::size_t stride) {
    Source& source = sources_.emplace_back(Source{&type, first, stride});
    flat_ = flat_ && append_pieces(type, 0, source.pieces);
    for (const Piece& piece : source.pieces) row_size_ += piece.size;
  }

  [[nodiscard]] std::uint64_t sum_by_rows() const {
    std::uint64_t sum = 0;
    Bytes bytes;
    for (Row row = 0; row < table_->size(); ++row) {
      bytes.clear();
      for (const Source& source : sources_) encode(*source.type, source.first + row * source.stride, bytes);
      sum += XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed_);
    }
    return sum;
  }

  /// The same sum for values of a fixed size, whose rows can be put together a column at a time.
  [[nodiscard]] std::uint64_t sum_by_blocks() const {
    constexpr std::size_t block_rows = 128;
    std::uint64_t sum = 0;
    Bytes block(std::min<std::size_t>(block_rows, table_->size()) * row_size_, '\0');
    for (std::size_t first = 0; first < table_->size(); first += block_rows) {
      const std::size_t count = std::min(block_rows, table_->size() - first);
      char* to = block.data();
      for (const Source& source : sources_) {
        for (const Piece& piece : source.pieces) {
          const std::byte* const from = source.first + first * source.stride + piece.offset;
          for (std::size_t i = 0; i < count; ++i) std::memcpy(to + i * row_size_, from + i * source.stride, piece.size);
          to += piece.size;
        }
      }
      for (std::size_t i = 0; i < count; ++i) sum += XXH3_64bits_withSeed(&block[i * row_size_], row_size_, seed_);
    }
    return sum;
  }

  const Table* table_;
  std::vector<Source> sources_;
  std::uint64_t seed_ = 0;
  std::size_t row_size_ = 0;
  bool flat_ = true;
};

std::uint64_t hash_entity(const Directory& directory, Cell cell, std::span<Component* const> components, Bytes& bytes) {
  std::uint64_t seed = 0;
  bytes.clear();
  encode(directory.entity_at(cell).to_bits(), bytes);
  for (const Component* component : components) {
    seed = stable_hash(component->type.name, seed);
    encode(*component->type.value, component->value_of(directory, cell), bytes);
  }
  return stable_hash(bytes, seed);
}

/// What sparse components add to the tables' sums: their entities' hashes are taken again, with them.
Result<std::uint64_t> sparse_share(const Engine& engine) {
  for (const Component* component : engine.registry.sparse()) {
    if (component->type.value == nullptr && !component->sparse->cells().empty()) return undescribed(*component);
  }
  std::uint64_t sum = 0;
  std::vector<Component*> merged;
  Bytes bytes;
  for (const Component* component : engine.registry.sparse()) {
    for (const Cell cell : component->sparse->cells()) {
      const std::span<Component* const> all = engine.components_of(cell, merged);
      if (*std::ranges::find_if(all, [](const Component* each) { return each->type.sparse; }) != component) continue;
      const Table& table = engine.tables[engine.directory.record(cell).table()];
      sum += hash_entity(engine.directory, cell, all, bytes);
      sum -= hash_entity(engine.directory, cell, table.components(), bytes);
    }
  }
  return sum;
}

}  // namespace
}  // namespace detail

Result<std::uint64_t> World::checksum() const {
  if (engine_->phase == detail::Phase::applying) {
    return Error{.code = ErrorCode::world_locked, .detail = "a hook may not take a checksum"};
  }
  detail::Bytes header;
  detail::encode(tick(), header);
  detail::encode(seed(), header);
  std::uint64_t sum = XXH3_64bits(header.data(), header.size());

  for (const detail::Table* table : engine_->tables.in_order()) {
    if (table->size() == 0) continue;
    for (const detail::Component* component : table->components()) {
      if (component->type.value == nullptr) return detail::undescribed(*component);
    }
    sum += detail::TableHasher{*table}.sum();
  }
  for (const auto& component : engine_->registry.components()) {
    if (component->resource == nullptr) continue;
    const ComponentType& type = component->type;
    if (type.value == nullptr) return detail::undescribed(*component);
    sum += stable_hash(stable_bytes(*type.value, component->resource), stable_hash(type.name, 1));
  }
  for (const detail::KeptComponent& kept : engine_->registry.keepers()) sum += kept.keeper->checksum();
  return detail::sparse_share(*engine_).transform([sum](std::uint64_t share) { return sum + share; });
}

}  // namespace tock

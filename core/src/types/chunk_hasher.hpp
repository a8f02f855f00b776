#pragma once

#include "field_plan.hpp"
#include "row_hash.hpp"

#include <span>
#include <string_view>
#include <vector>

namespace tock::detail {

/// One row's value of a sparse component.
struct SparseValue {
  std::size_t row;
  const std::byte* value;
};

/// One component's values in some rows of a table: a column, or those of the rows that have a sparse component.
struct HashedColumn {
  std::string_view name;
  const FieldPlan* fields;
  const std::byte* first = nullptr;  ///< Null for a sparse component.
  std::size_t stride = 0;
  std::span<const SparseValue> holders{};
};

/// Sums the hashes of entities. An entity's hash is that of its encoded id and values, seeded by its components' names.
/// It works a column at a time, so that names are hashed and types are looked at once and not for each entity.
class ChunkHasher {
 public:
  /// `columns` is in name order.
  [[nodiscard]] std::uint64_t sum(std::span<const Entity> ids, std::span<const HashedColumn> columns);

 private:
  [[nodiscard]] std::uint64_t sum_of_flat(std::span<const Entity> ids, std::span<const HashedColumn> columns);
  void add_name(const HashedColumn& column);
  void measure(const HashedColumn& column, std::size_t rows);
  void write(const HashedColumn& column, std::size_t rows);

  std::vector<RowPiece> pieces_;

  // Rows that have the same sparse components are of one kind.
  std::vector<std::uint32_t> kinds_;       ///< By row.
  std::vector<std::uint64_t> seeds_;       ///< By kind.
  std::vector<std::uint32_t> next_kinds_;  ///< By kind: what it becomes with the sparse component at hand, or zero.

  std::size_t common_size_ = 0;
  std::vector<std::size_t> cursors_;  ///< By row: at first its size beyond the common one, then where to write.
  ByteBuffer rows_;

  // The values that are not flat are encoded once, while they are measured.
  ByteBuffer encoded_;
  std::vector<std::size_t> encoded_ends_;
  std::size_t next_encoded_ = 0;
};

}  // namespace tock::detail

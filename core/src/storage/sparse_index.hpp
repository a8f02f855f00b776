#pragma once

#include <tock/core/detail/world_view.hpp>

#include <cstdint>
#include <span>

namespace tock::detail {

/// In a world with many sparse types, tells for each cell which of them it may have. Each type has one of 64 bits,
/// which stays set until the entity dies.
using SparseFilter = Vector<std::uint64_t>;

/// Leads from a cell to its row in one sparse set.
///
/// It is an array by cell. In a world with many sparse types, those arrays would take memory for every entity and type,
/// so a type that few entities have gets a hash table instead.
class SparseIndex {
 public:
  /// It keeps the storage's view of it up to date.
  SparseIndex(Storage& storage, Allocator& allocator) noexcept
      : storage_{&storage}, rows_{allocator}, hashed_{allocator} {}

  /// One more than the row, or zero.
  [[nodiscard]] TOCK_DETAIL_INLINE Row find(Cell cell) const noexcept { return storage_->sparse_row(cell); }
  [[nodiscard]] bool covers(Cell cell) const noexcept { return index(cell) < cell_count_; }
  [[nodiscard]] std::size_t cell_count() const noexcept { return cell_count_; }
  /// How many cells it leads somewhere. It may look at all.
  [[nodiscard]] std::size_t count_entries() const noexcept;

  /// Makes room for so many cells and holders. `holders` are those that there are, by row.
  void reserve(std::size_t cell_count, Row capacity, std::span<const Cell> holders);
  void shrink(std::size_t cell_count, std::span<const Cell> holders);

  /// The filter must cover all cells that this index does.
  void join(SparseFilter& filter, std::uint64_t bit, std::span<const Cell> holders) noexcept;

  TOCK_DETAIL_INLINE void add(Cell cell, Row row) noexcept {
    move(cell, row);
    if (filter_ != nullptr) [[unlikely]]
      (*filter_)[index(cell)] |= bit_;
  }
  TOCK_DETAIL_INLINE void move(Cell cell, Row row) noexcept {
    if (is_hashed_) [[unlikely]]
      return hashed_.set(index(cell), row + 1);
    rows_[index(cell)] = row + 1;
  }
  TOCK_DETAIL_INLINE void erase(Cell cell) noexcept {
    if (is_hashed_) [[unlikely]]
      return hashed_.erase(index(cell));
    rows_[index(cell)] = 0;
  }

 private:
  static std::size_t index(Cell cell) noexcept { return static_cast<std::size_t>(cell); }
  [[nodiscard]] bool wants_hashing(std::size_t cell_count, std::size_t holders) const noexcept;
  void rebuild(std::size_t cell_count, Row capacity, std::span<const Cell> holders);

  Storage* storage_;
  std::size_t cell_count_ = 0;
  SparseFilter* filter_ = nullptr;
  bool is_hashed_ = false;
  Vector<Row> rows_;
  std::uint64_t bit_ = 0;
  IdMap hashed_;
};

}  // namespace tock::detail

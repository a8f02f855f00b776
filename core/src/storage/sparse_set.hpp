#pragma once

#include <tock/core/detail/column.hpp>
#include <tock/core/detail/world_view.hpp>

#include "../support/assert.hpp"
#include "move_values.hpp"
#include "row_chunks.hpp"
#include "sparse_index.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

namespace tock::detail {

/// How many commands are decided before their columns are moved. Small enough for the rows to stay in the cache.
inline constexpr Row batch_rows = 256;

/// The values of one component that is stored outside the tables: one dense column, and an index by cell.
///
/// As in a table, a newcomer goes last and a gap is filled from the end. Who has the component changes at once. The
/// values follow in one call, after at most `batch_rows` changes of one kind.
class SparseSet {
 public:
  SparseSet(const ComponentType& type, Storage& storage, Allocator& allocator) noexcept
      : storage_{&storage},
        index_{storage, allocator},
        cells_{allocator},
        values_{type, allocator},
        chunks_{1, allocator} {}
  SparseSet(const SparseSet&) = delete;
  SparseSet& operator=(const SparseSet&) = delete;
  ~SparseSet() { clear(); }

  /// In iteration order.
  [[nodiscard]] std::span<const Cell> cells() const noexcept { return cells_; }
  [[nodiscard]] bool has(Cell cell) const noexcept { return index_.find(cell) != 0; }
  [[nodiscard]] Row size() const noexcept { return static_cast<Row>(cells_.size()); }
  [[nodiscard]] Column& values() noexcept { return values_; }
  [[nodiscard]] RowChunks& chunks() noexcept { return chunks_; }
  [[nodiscard]] SparseIndex& index() noexcept { return index_; }
  [[nodiscard]] const SparseIndex& index() const noexcept { return index_; }

  [[nodiscard]] std::vector<Entity> entities(const Directory& directory) const;

  /// Reserves what `assign` will need for so many holders, with cells below `cell_count`.
  void make_room_for(Row holders, std::size_t cell_count);
  /// Replaces all that it has, and relocates the values.
  void assign(std::span<const Cell> cells, std::byte* values) noexcept;

  /// Takes the holders and versions of a state, once the column has its values. There must be room.
  void restore_cells(std::span<const Cell> cells, const SavedVersions& versions) noexcept;

  /// Makes room for `count` more values.
  void reserve(Row count) {
    if (count > capacity_ - size()) reallocate(std::max(2 * capacity_, size() + count));
  }
  /// Makes room in the index.
  void cover(Cell cell) {
    if (!index_.covers(cell)) grow_index(cell);
  }

  TOCK_DETAIL_INLINE void add(Cell cell) noexcept {
    TOCK_ASSERT(index_.covers(cell) && !has(cell) && size() < capacity_);
    index_.add(cell, size());
    cells_.push_back(cell);
  }
  void take_values(Row count, Strided values) noexcept { detail::take_values(values_, size() - count, count, values); }
  void construct_values(Row count) noexcept { values_.construct(size() - count, count); }

  void overwrite(Cell cell) noexcept { chunks_.note_written(1, pending_[pending_count_++] = index_.find(cell) - 1); }
  void overwrite_values(Strided values) noexcept { detail::overwrite_values(values_, take_pending(), values); }

  void drop(Cell cell) noexcept {
    TOCK_ASSERT(has(cell) && pending_count_ < batch_rows);
    const Row row = pending_[pending_count_++] = index_.find(cell) - 1;
    cells_[row] = cells_.back();
    index_.move(cells_.back(), row);
    index_.erase(cell);
    cells_.pop_back();
    chunks_.note_dropped(row, size());
  }
  void erase_values() noexcept {
    const Row used = size() + pending_count_;
    detail::erase_values(values_, take_pending(), used);
  }

  /// Drops those of the cells that it has, with their values.
  void forget(std::span<const Cell> doomed) noexcept;
  void clear() noexcept;
  /// Like `clear`, once the values have been relocated or destroyed.
  void release() noexcept;
  void shrink(std::size_t cell_count);

 private:
  std::span<const Row> take_pending() noexcept { return {pending_.data(), std::exchange(pending_count_, 0)}; }
  void reallocate(Row capacity);
  void grow_index(Cell cell);

  Storage* storage_;
  SparseIndex index_;
  Vector<Cell> cells_;
  Column values_;
  RowChunks chunks_;
  Row capacity_ = 0;
  Row pending_count_ = 0;
  std::array<Row, batch_rows> pending_{};
};

}  // namespace tock::detail

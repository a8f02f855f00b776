#include "sparse_set.hpp"

#include <tock/core/detail/shape.hpp>

#include "../support/reserve.hpp"

#include <algorithm>

namespace tock::detail {

void SparseSet::reallocate(Row capacity) {
  // If a step fails, every part still has at least this much.
  capacity_ = std::min(capacity_, capacity);
  cells_.reserve(capacity);
  index_.reserve(0, capacity, cells_);
  chunks_.reallocate(capacity);
  storage_->sparse_marks = chunks_.marks(1);
  values_.reallocate(size(), capacity);
  storage_->sparse_values = values_.data();
  capacity_ = capacity;
}

void SparseSet::grow_index(Cell cell) {
  index_.reserve(align_up(static_cast<std::size_t>(cell) + 1, Directory::page_size), capacity_, cells_);
}

std::vector<Entity> SparseSet::entities(const Directory& directory) const {
  std::vector<Entity> all(cells_.size());
  std::ranges::transform(cells_, all.begin(), [&](Cell cell) { return directory.entity_at(cell); });
  return all;
}

void SparseSet::make_room_for(Row holders, std::size_t cell_count) {
  if (holders > size()) reserve(holders - size());
  if (holders != 0) cover(static_cast<Cell>(cell_count - 1));
}

void SparseSet::assign(std::span<const Cell> cells, std::byte* values) noexcept {
  clear();
  for (const Cell cell : cells) add(cell);
  take_values(size(), {values, values_.type().size()});
}

void SparseSet::restore_cells(std::span<const Cell> cells, const SavedVersions& versions) noexcept {
  chunks_.for_each_difference(versions, 0, size(), [&](Row first, Row count) {
    for (Row row = first; row < first + count; ++row) index_.erase(cells_[row]);
  });
  cells_.resize(cells.size());
  chunks_.for_each_difference(versions, 0, size(), [&](Row first, Row count) {
    for (Row row = first; row < first + count; ++row) index_.add(cells_[row] = cells[row], row);
  });
  chunks_.adopt(versions, size());
}

void SparseSet::forget(std::span<const Cell> doomed) noexcept {
  if (cells_.empty()) return;
  for (const Cell cell : doomed) {
    if (has(cell)) drop(cell);
    if (pending_count_ == batch_rows) erase_values();
  }
  erase_values();
}

void SparseSet::clear() noexcept {
  values_.destroy_all(size());
  release();
}

void SparseSet::release() noexcept {
  for (const Cell cell : cells_) index_.erase(cell);
  cells_.clear();
  chunks_.note_cleared();
}

void SparseSet::shrink(std::size_t cell_count) {
  reallocate(size());
  shrink_to(cells_, size());
  index_.shrink(cell_count, cells_);
}

}  // namespace tock::detail

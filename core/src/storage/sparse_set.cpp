#include "sparse_set.hpp"

#include <tock/core/detail/shape.hpp>

#include "../support/reserve.hpp"

#include <algorithm>

namespace tock::detail {

void SparseSet::reallocate(Row capacity) {
  cells_.reserve(capacity);
  values_.reallocate(size(), capacity);
  capacity_ = capacity;
  storage_->sparse_values = values_.data();
}

void SparseSet::grow_index(Cell cell) {
  const std::size_t size = align_up(index(cell) + 1, Directory::page_size);
  reserve_for(rows_, size);
  rows_.resize(size);
  storage_->sparse_rows = rows_;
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
  for (const Cell cell : cells_) rows_[index(cell)] = 0;
  cells_.clear();
}

void SparseSet::shrink(std::size_t cell_count) {
  reallocate(size());
  shrink_to(cells_, size());
  shrink_to(rows_, cells_.empty() ? 0 : cell_count);
  storage_->sparse_rows = rows_;
}

}  // namespace tock::detail

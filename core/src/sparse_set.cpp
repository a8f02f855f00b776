#include "sparse_set.hpp"

#include <tock/core/detail/shape.hpp>

#include "reserve.hpp"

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

void SparseSet::forget(std::span<const Cell> doomed) noexcept {
  if (cells_.empty()) return;
  for (const Cell cell : doomed) {
    if (has(cell)) drop(cell);
    if (pending_count_ == batch_rows) erase_values();
  }
  erase_values();
}

void SparseSet::clear() noexcept {
  for (const Cell cell : cells_) rows_[index(cell)] = 0;
  values_.destroy_all(size());
  cells_.clear();
}

void SparseSet::shrink(std::size_t cell_count) {
  reallocate(size());
  shrink_to(cells_, size());
  shrink_to(rows_, cells_.empty() ? 0 : cell_count);
  storage_->sparse_rows = rows_;
}

}  // namespace tock::detail

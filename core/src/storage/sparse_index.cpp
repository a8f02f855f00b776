#include "sparse_index.hpp"

#include "../support/reserve.hpp"

#include <algorithm>

namespace tock::detail {

std::size_t SparseIndex::count_entries() const noexcept {
  return hashed_.size() + rows_.size() - static_cast<std::size_t>(std::ranges::count(rows_, Row{0}));
}

/// A holder takes at least 32 bytes in a hash table, and a cell four in the array.
bool SparseIndex::wants_hashing(std::size_t cell_count, std::size_t holders) const noexcept {
  return filter_ != nullptr && cell_count > 16 * holders && cell_count > 2 * std::size_t{Directory::page_size};
}

void SparseIndex::reserve(std::size_t cell_count, Row capacity, std::span<const Cell> holders) {
  cell_count = std::max(cell_count, cell_count_);
  if (filter_ != nullptr && filter_->size() < cell_count) filter_->resize(cell_count);
  if (wants_hashing(cell_count, capacity) != is_hashed_) return rebuild(cell_count, capacity, holders);
  if (is_hashed_) {
    hashed_.reserve(capacity);
  } else {
    rows_.resize(cell_count);
    storage_->sparse_rows = rows_;
  }
  cell_count_ = cell_count;
}

void SparseIndex::shrink(std::size_t cell_count, std::span<const Cell> holders) {
  rebuild(holders.empty() ? 0 : std::min(cell_count, cell_count_), static_cast<Row>(holders.size()), holders);
}

void SparseIndex::rebuild(std::size_t cell_count, Row capacity, std::span<const Cell> holders) {
  const bool hashes = wants_hashing(cell_count, capacity);
  Vector<Row> rows(hashes ? 0 : cell_count, rows_.get_allocator());
  IdMap hashed{rows_.get_allocator().source()};
  if (hashes) hashed.reserve(capacity);

  rows_.swap(rows);
  hashed_ = std::move(hashed);
  is_hashed_ = hashes;
  cell_count_ = cell_count;
  for (Row row = 0; row < holders.size(); ++row) move(holders[row], row);
  storage_->sparse_rows = rows_;
  storage_->hashed_rows = hashes ? &hashed_ : nullptr;
}

void SparseIndex::join(SparseFilter& filter, std::uint64_t bit, std::span<const Cell> holders) noexcept {
  filter_ = &filter;
  bit_ = bit;
  for (const Cell cell : holders) filter[index(cell)] |= bit;
}

}  // namespace tock::detail

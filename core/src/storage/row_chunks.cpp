#include "row_chunks.hpp"

#include <utility>

namespace tock::detail {

bool Settling::settle(ChunkMark& mark) const noexcept {
  if (mark.loan == no_loan) return false;
  mark.version = version;
  if (mark.loan < tick_loan) {
    mark.loan = no_loan;
  } else if (mark.loan >= loan_for_structure && mark.loan < structure_loan) {
    mark.loan = tick_loan;
  }
  return true;
}

void RowChunks::reallocate(Row capacity) {
  const std::size_t chunks = chunks_for(capacity);
  if (chunks == sums_.size()) return;
  Vector<ChunkMark> moved(columns_ * chunks, {.any_marked = &any_marked_}, marks_.get_allocator());
  Vector<CachedSum> sums(chunks, sums_.get_allocator());
  const std::size_t kept = std::min(chunks, sums_.size());
  for (std::size_t column = 0; column < columns_; ++column)
    std::copy_n(marks(column), kept, moved.data() + column * chunks);
  std::copy_n(sums_.begin(), kept, sums.begin());
  marks_.swap(moved);
  sums_.swap(sums);
}

void RowChunks::settle_chunks(Row size, const Settling& settling) noexcept {
  const bool is_resized = std::exchange(has_lost_rows_, false) || size != settled_size_;
  const Row first_new = is_resized ? lowest_size_ / chunk_rows : chunks_for(size);
  // In locals, since a store to a mark could be to any member for all that the compiler knows.
  const std::size_t columns = columns_;
  const std::size_t stride = sums_.size();
  const auto bit_of = [](std::size_t column) { return std::uint64_t{1} << std::min<std::size_t>(column, 63); };
  std::uint64_t changed = is_resized ? ~std::uint64_t{0} : 0;
  bool stays_marked = false;
  for (Row chunk = 0; chunk < chunks_for(size); ++chunk) {
    ChunkMark* const first = &marks_[chunk];
    if (std::exchange(first->rows_moved, false) || chunk >= first_new) {
      for (std::size_t column = 0; column < columns; ++column) first[column * stride].version = settling.version;
      changed = ~std::uint64_t{0};
    }
    for (std::size_t column = 0; column < columns; ++column) {
      ChunkMark& mark = first[column * stride];
      if (!settling.settle(mark)) continue;
      stays_marked = stays_marked || mark.loan != no_loan;
      changed |= bit_of(column);
    }
  }
  any_marked_ = stays_marked;
  changed_columns_ = changed;
  lowest_size_ = settled_size_ = size;
  version_before_ = std::exchange(version_, settling.version);
}

Version RowChunks::latest(Row chunk) const noexcept {
  Version highest = 0;
  for (std::size_t column = 0; column < columns_; ++column) highest = std::max(highest, version(column, chunk));
  return highest;
}

void RowChunks::save(SavedVersions& saved) const {
  saved.whole = version_;
  saved.chunks.resize(chunks_for(settled_size_) * columns_);
  for (Row chunk = 0; chunk < chunks_for(settled_size_); ++chunk) {
    for (std::size_t column = 0; column < columns_; ++column)
      saved.chunks[chunk * columns_ + column] = version(column, chunk);
  }
}

void RowChunks::adopt(const SavedVersions& saved, Row size) noexcept {
  version_ = saved.whole;
  version_before_ = 0;
  has_lost_rows_ = false;
  // Without versions, all rows count as new.
  lowest_size_ = settled_size_ = saved.whole != 0 ? size : 0;
  for (Row chunk = 0; chunk < chunks_for(settled_size_); ++chunk) {
    for (std::size_t column = 0; column < columns_; ++column) {
      ChunkMark& mark = marks(column)[chunk];
      mark.version = saved.chunks[chunk * columns_ + column];
      // A chunk that was past the end has kept its marks.
      any_marked_ = any_marked_ || mark.loan != no_loan;
    }
  }
}

}  // namespace tock::detail

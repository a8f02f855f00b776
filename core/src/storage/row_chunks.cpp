#include "row_chunks.hpp"

#include <utility>

namespace tock::detail {

void RowChunks::reallocate(Row capacity) {
  const std::size_t chunks = chunks_for(capacity);
  if (chunks == sums_.size()) return;
  Vector<ChunkMark> moved(columns_ * chunks, marks_.get_allocator());
  Vector<CachedSum> sums(chunks, sums_.get_allocator());
  const std::size_t kept = std::min(chunks, sums_.size());
  for (std::size_t column = 0; column < columns_; ++column) {
    std::fill_n(moved.data() + column * chunks, chunks, ChunkMark{.any_marked = &any_marked_in(column)});
    std::copy_n(marks(column), kept, moved.data() + column * chunks);
  }
  std::copy_n(sums_.begin(), kept, sums.begin());
  marks_.swap(moved);
  sums_.swap(sums);
}

void RowChunks::renew_moved_chunks(Row size, Version version) noexcept {
  for (Row chunk = 0; chunk < chunks_for(size); ++chunk) {
    if (!std::exchange(marks_[chunk].rows_moved, false) && chunk < lowest_size_ / chunk_rows) continue;
    for (std::size_t column = 0; column < columns_; ++column) marks(column)[chunk].version = version;
  }
}

void RowChunks::settle_resized(Row size, const Settling& settling) noexcept {
  renew_moved_chunks(size, settling.version);
  any_marked_ = {};
  // A chunk that was past the end has kept its marks, so no column is skipped.
  for (std::size_t column = 0; column < columns_; ++column) settle_column(column, size, settling);
  changed_columns_ = ~std::uint64_t{0};
  has_lost_rows_ = false;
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
      mark.rows_moved = false;
      // A chunk that was past the end has kept its marks.
      if (mark.loan != no_loan) any_marked_in(column) = true;
    }
  }
}

}  // namespace tock::detail

#pragma once

#include <tock/core/detail/directory.hpp>
#include <tock/core/detail/versions.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <utility>

namespace tock::detail {

/// One settling of a world's marks.
struct Settling {
  /// Gives a marked chunk the new version, and clears the mark if its loan is over. False if it has no mark.
  bool settle(ChunkMark& mark) const noexcept;

  Version version;
  Loan tick_loan;       ///< What is lent now until a tick ends.
  Loan structure_loan;  ///< What is lent now until the structure changes.
};

/// A term of the checksum, and the version that it was worked out for.
struct CachedSum {
  Version version = 0;
  std::uint64_t sum = 0;
};

/// The versions of the rows of a table or a sparse set, as a snapshot holds them. Empty in a state that was loaded.
struct SavedVersions {
  explicit SavedVersions(Allocator& allocator) noexcept : chunks{allocator} {}

  Version whole = 0;
  Vector<Version> chunks;  ///< By chunk, then by column.
};

[[nodiscard]] constexpr Row chunks_for(Row rows) noexcept { return (rows + chunk_rows - 1) / chunk_rows; }

/// The marks and versions of a table or a sparse set, for each chunk of each column. Column zero is that of the ids.
/// Its version also stands for the sparse values of a table's rows.
class RowChunks {
 public:
  RowChunks(std::size_t value_columns, Allocator& allocator) noexcept
      : columns_{1 + value_columns}, marks_{allocator}, sums_{allocator} {}
  RowChunks(const RowChunks&) = delete;
  RowChunks& operator=(const RowChunks&) = delete;
  ~RowChunks() = default;

  /// Makes room for exactly so many rows. The marks move in memory.
  void reallocate(Row capacity);
  /// By chunk.
  [[nodiscard]] ChunkMark* marks(std::size_t column) noexcept { return marks_.data() + column * sums_.size(); }

  /// False while all rows count as new, as in a world that was never settled.
  [[nodiscard]] bool needs_notes() const noexcept { return lowest_size_ != 0; }

  /// Notes that a row has been removed, and filled from the last one. Rows that are appended need no note.
  TOCK_DETAIL_INLINE void note_dropped(Row row, Row new_size) noexcept {
    if (!needs_notes()) return;
    marks_[row / chunk_rows].rows_moved = true;
    lowest_size_ = std::min(lowest_size_, new_size);
    has_lost_rows_ = true;
  }
  void note_written(std::size_t column, Row row) noexcept {
    if (needs_notes()) marks(column)[row / chunk_rows].lend(brief_loan);
  }
  void note_cleared() noexcept {
    lowest_size_ = 0;
    has_lost_rows_ = true;
  }

  void settle(Row size, const Settling& settling) noexcept {
    if (has_lost_rows_ || size != settled_size_) {
      settle_resized(size, settling);
    } else if (std::bit_cast<std::uint64_t>(any_marked_) != 0) {
      settle_marked(settling);
    }
  }

  // These need marks that are settled.

  [[nodiscard]] Version version(std::size_t column, Row chunk) const noexcept {
    return marks_[column * sums_.size() + chunk].version;
  }
  /// The highest version among a chunk's columns, which stands for all of them.
  [[nodiscard]] Version latest(Row chunk) const noexcept;
  /// Null if there is no room for that chunk.
  [[nodiscard]] CachedSum* cached_sum(Row chunk) noexcept { return chunk < sums_.size() ? &sums_[chunk] : nullptr; }
  /// Of all chunks together, for `whole_version`.
  [[nodiscard]] CachedSum& whole_sum() noexcept { return whole_sum_; }
  [[nodiscard]] Version whole_version() const noexcept { return version_; }

  /// A bit for each column that may differ from when `whole_version` was this one. The last stands for all from there
  /// on.
  [[nodiscard]] std::uint64_t columns_changed_since(Version whole) const noexcept {
    return whole != 0 && whole == version_before_ ? changed_columns_ : ~std::uint64_t{0};
  }

  /// Whether all rows are as they were saved.
  [[nodiscard]] bool is_at(const SavedVersions& saved) const noexcept {
    return saved.whole != 0 && saved.whole == version_ && !has_lost_rows_;
  }

  /// Whether one chunk of a column may differ from what was saved.
  [[nodiscard]] bool differs(const SavedVersions& saved, std::size_t column, Row chunk) const noexcept {
    const std::size_t index = chunk * columns_ + column;
    return chunk >= chunks_for(lowest_size_) || index >= saved.chunks.size() ||
           version(column, chunk) != saved.chunks[index];
  }

  /// Calls `visit(first, count)`, in order, for each such chunk of the first `size` rows.
  template <class Visit>
  void for_each_difference(const SavedVersions& saved, std::size_t column, Row size, const Visit& visit) const {
    for (Row chunk = 0; chunk < chunks_for(size); ++chunk) {
      if (differs(saved, column, chunk)) visit(chunk * chunk_rows, std::min(chunk_rows, size - chunk * chunk_rows));
    }
  }

  void save(SavedVersions& saved) const;
  /// Notes that the rows are again as they were saved.
  void adopt(const SavedVersions& saved, Row size) noexcept;

 private:
  /// Whether any chunk of a column has a mark. Columns whose numbers differ by eight share a flag.
  using MarkedColumns = std::array<bool, 8>;

  [[nodiscard]] bool& any_marked_in(std::size_t column) noexcept { return any_marked_[column % any_marked_.size()]; }
  void renew_moved_chunks(Row size, Version version) noexcept;
  /// Returns the column's bit for `columns_changed_since`, or zero if it had no mark.
  std::uint64_t settle_column(std::size_t column, Row size, const Settling& settling) noexcept;
  void settle_marked(const Settling& settling) noexcept;
  void settle_resized(Row size, const Settling& settling) noexcept;

  Row lowest_size_ = 0;  ///< Since the marks were settled. The rows from there on may all be new.
  Row settled_size_ = 0;
  bool has_lost_rows_ = false;
  MarkedColumns any_marked_{};
  std::size_t columns_;
  Vector<ChunkMark> marks_;  ///< By column, then by chunk.
  Vector<CachedSum> sums_;   ///< By chunk.
  Version version_ = 0;
  Version version_before_ = 0;
  std::uint64_t changed_columns_ = 0;  ///< Between those two.
  CachedSum whole_sum_;
};

// These are inline, since they run for every table that a tick writes.

inline bool Settling::settle(ChunkMark& mark) const noexcept {
  if (mark.loan == no_loan) return false;
  mark.version = version;
  if (mark.loan < tick_loan) {
    mark.loan = no_loan;
  } else if (mark.loan >= loan_for_structure && mark.loan < structure_loan) {
    mark.loan = tick_loan;
  }
  return true;
}

inline std::uint64_t RowChunks::settle_column(std::size_t column, Row size, const Settling& settling) noexcept {
  bool has_changed = false;
  for (ChunkMark& mark : std::span{marks(column), chunks_for(size)}) {
    if (!settling.settle(mark)) continue;
    if (mark.loan != no_loan) any_marked_in(column) = true;
    has_changed = true;
  }
  return has_changed ? std::uint64_t{1} << std::min<std::size_t>(column, 63) : 0;
}

inline void RowChunks::settle_marked(const Settling& settling) noexcept {
  std::uint64_t changed = 0;
  // Each flag is one byte of this number.
  for (auto flags = std::bit_cast<std::uint64_t>(std::exchange(any_marked_, {})); flags != 0; flags &= flags - 1) {
    const auto byte = static_cast<std::size_t>(std::countr_zero(flags)) / 8;
    const std::size_t first = std::endian::native == std::endian::little ? byte : 7 - byte;
    for (std::size_t column = first; column < columns_; column += any_marked_.size())
      changed |= settle_column(column, settled_size_, settling);
  }
  changed_columns_ = changed;
  version_before_ = std::exchange(version_, settling.version);
}

}  // namespace tock::detail

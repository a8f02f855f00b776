#pragma once

#include <tock/core/detail/row_set.hpp>

#include "../storage/store.hpp"

#include <cstddef>
#include <cstdint>

namespace tock::detail {

/// Builds a `RowSet` from entities that come in any order, so that a loop can visit just those in its own order. It
/// holds until the structure changes.
class RowSelection {
 public:
  /// Where a row's bit is among all, and whether it was clear.
  struct Bit {
    std::size_t index;
    bool is_new;
  };

  /// With a leader, it also selects the entities' rows in that.
  RowSelection(const Store& store, const SparseSet* leader, Allocator& allocator) noexcept
      : store_{&store},
        leader_{leader},
        first_words_{allocator},
        words_{allocator},
        tables_{allocator},
        leader_words_{allocator} {}

  void select_all() noexcept { rows_.has_all = true; }
  void select_none();

  /// The entity must be alive.
  TOCK_DETAIL_INLINE Bit add(Cell cell, Record record) {
    std::size_t first = rows_.first_word(record.table());
    if (first == 0) [[unlikely]]
      first = add_table(record.table());
    if (leader_ != nullptr) add_to_leader(cell);
    const std::size_t index = 64 * first + record.row();
    const std::uint64_t before = words_[index / 64];
    words_[index / 64] = before | std::uint64_t{1} << index % 64;
    return {index, (before >> index % 64 & 1U) == 0};
  }

  [[nodiscard]] bool empty() const noexcept { return !rows_.has_all && tables_.empty(); }
  /// Every bit's index is below this.
  [[nodiscard]] std::size_t bit_count() const noexcept { return 64 * words_.size(); }
  [[nodiscard]] RowSet& rows() noexcept { return rows_; }
  [[nodiscard]] RowBits leader_rows() const noexcept { return {rows_.has_all, leader_words_.data()}; }

 private:
  std::size_t add_table(TableId table);
  void add_to_leader(Cell cell) noexcept;

  const Store* store_;
  const SparseSet* leader_;
  RowSet rows_;
  Vector<std::uint32_t> first_words_;
  Vector<std::uint64_t> words_;  ///< The first is no table's.
  Vector<TableId> tables_;       ///< Those that have words.
  Vector<std::uint64_t> leader_words_;
};

}  // namespace tock::detail

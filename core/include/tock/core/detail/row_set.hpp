#pragma once

#include <tock/core/detail/directory.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

namespace tock::detail {

/// The rows of one table or sparse set that are worth a look. The default is all of them.
struct RowBits {
  /// The first of them from `row` on, or a row that is not before `end`.
  [[nodiscard]] TOCK_DETAIL_THIN std::size_t next(std::size_t row, std::size_t end) const noexcept {
    if (has_all) return row;
    if (words == nullptr || row >= end) return end;
    std::size_t word = row / 64;
    std::uint64_t bits = words[word] & ~std::uint64_t{0} << row % 64;
    while (bits == 0) {
      if (++word * 64 >= end) return end;
      bits = words[word];
    }
    return word * 64 + static_cast<std::size_t>(std::countr_zero(bits));
  }

  /// Requires that it does not have all.
  [[nodiscard]] TOCK_DETAIL_THIN bool has(std::size_t row) const noexcept {
    return words != nullptr && (words[row / 64] >> row % 64 & 1U) != 0;
  }

  bool has_all = true;
  const std::uint64_t* words = nullptr;  ///< A bit for each row, or null if there are none.
};

/// Rows of any tables: those that changed, or those that have events.
struct RowSet {
  /// Zero if the table has none.
  [[nodiscard]] std::size_t first_word(TableId table) const noexcept {
    return table < first_words.size() ? first_words[table] : 0;
  }
  [[nodiscard]] RowBits of(TableId table) const noexcept {
    return {has_all, first_word(table) != 0 ? words + first_word(table) : nullptr};
  }

  bool has_all = true;
  std::span<const std::uint32_t> first_words{};
  const std::uint64_t* words = nullptr;
};

}  // namespace tock::detail

#pragma once

#include "match.hpp"

#include <cstddef>
#include <optional>
#include <vector>

namespace tock::detail {

inline constexpr std::size_t max_lanes = 128;

/// A match cut into lanes: equal, contiguous runs of its rows. The thread count plays no part.
class LaneCut {
 public:
  /// Starts from nothing.
  void cut(const Match& match, std::size_t grain);
  /// The same for the match and grain of the last call, and does only what changes to the tables make necessary.
  void update(const Match& match, std::size_t grain, TableSet& tables);

  [[nodiscard]] std::size_t size() const noexcept { return starts_.empty() ? 0 : starts_.size() - 1; }
  [[nodiscard]] std::size_t row_count() const noexcept { return row_count_; }

  /// `wanted` may leave out rows of a leader.
  template <class Visit>
  void for_each_chunk(const Match& match, std::size_t lane, RowBits wanted, const Visit& visit) const {
    const Position first = starts_[lane];
    const Position last = starts_[lane + 1];
    if (match.leader() != nullptr) return match.for_each_led(first.row, last.row, wanted, visit);
    Chunk chunk = match.chunk_of(*tables_[first.table]);
    chunk.begin = first.row;
    if (first.table == last.table) chunk.end = last.row;
    chunk.further = rows_.data() + first.table + 1;
    chunk.further_end = rows_.data() + last.table + 1;
    chunk.last_end = last.row;
    visit(chunk);
  }

 private:
  /// A row of one of `tables_`, or of the leader. It may be the one after the last.
  struct Position {
    std::uint32_t table;
    Row row;
  };

  void find_tables(const Match& match);
  /// Whether the tables that match may be others now.
  [[nodiscard]] bool update_tables(const Match& match, const TableSet& tables);
  void place_starts(const Match& match, std::size_t grain);

  std::vector<const Table*> tables_;
  std::vector<const TableRows*> rows_;  ///< Of those tables.
  std::vector<Position> starts_;        ///< Of each lane, and then the end.
  std::size_t row_count_ = 0;
  std::optional<std::uint64_t> order_version_;
  std::optional<std::uint64_t> rows_version_;
};

}  // namespace tock::detail

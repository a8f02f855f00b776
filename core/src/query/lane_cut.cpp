#include "lane_cut.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

namespace tock::detail {

void LaneCut::cut(const Match& match, std::size_t grain) {
  find_tables(match);
  place_starts(match, grain);
}

void LaneCut::update(const Match& match, std::size_t grain, TableSet& tables) {
  if (match.leader() != nullptr) return place_starts(match, grain);
  const std::uint64_t now = tables.count_resized();
  // After a throw, the next call does everything.
  const std::optional<std::uint64_t> before = std::exchange(rows_version_, std::nullopt);
  if (update_tables(match, tables) || !before || (before != now && match.may_be_resized_since(*before)))
    place_starts(match, grain);
  rows_version_ = now;
}

void LaneCut::find_tables(const Match& match) {
  tables_.clear();
  rows_.clear();
  if (match.leader() != nullptr) return;
  match.for_each_table([this](const Table& table) {
    tables_.push_back(&table);
    rows_.push_back(&table.rows());
  });
}

bool LaneCut::update_tables(const Match& match, const TableSet& tables) {
  if (order_version_ == tables.order_version()) return false;
  const std::optional<std::uint64_t> before = std::exchange(order_version_, std::nullopt);
  const auto joined = before ? tables.listed_since(*before) : std::nullopt;
  const std::size_t count = tables_.size();
  if (!joined) find_tables(match);
  for (const Table* table : joined.value_or(std::span<Table* const>{})) {
    if (!match.accepts(*table)) continue;
    const auto is_earlier = [table](const Table* other) { return precedes(other->components(), table->components()); };
    const auto position = std::ranges::partition_point(tables_, is_earlier) - tables_.begin();
    tables_.insert(tables_.begin() + position, table);
    rows_.insert(rows_.begin() + position, &table->rows());
  }
  order_version_ = tables.order_version();
  return !joined || tables_.size() != count;
}

void LaneCut::place_starts(const Match& match, std::size_t grain) {
  std::size_t rows = match.leader() != nullptr ? match.leader()->size() : 0;
  for (const TableRows* table : rows_) rows += table->size;
  const std::size_t lanes = std::min(rows / grain + (rows % grain != 0 ? 1 : 0), max_lanes);

  row_count_ = rows;
  starts_.assign(1, {0, 0});
  std::uint32_t table = 0;
  std::size_t passed = 0;  // The rows of the tables before that one.
  for (std::size_t lane = 1; lane <= lanes; ++lane) {
    const auto end = static_cast<std::size_t>(std::uint64_t{rows} * lane / lanes);
    while (!rows_.empty() && passed + rows_[table]->size < end) passed += rows_[table++]->size;
    starts_.push_back({table, static_cast<Row>(end - passed)});
  }
}

}  // namespace tock::detail

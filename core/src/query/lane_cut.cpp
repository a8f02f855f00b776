#include "lane_cut.hpp"

#include <algorithm>
#include <cstdint>

namespace tock::detail {

void LaneCut::find_tables(const Match& match) {
  tables_.clear();
  if (match.leader() == nullptr) match.for_each_table([this](const Table& table) { tables_.push_back(&table); });
}

void LaneCut::cut_whole(const Match& match) {
  chunks_.assign(1, match.chunk_of_no_table());
  starts_.assign({0, 1});
}

void LaneCut::cut(const Match& match, std::size_t grain) {
  std::size_t rows = match.leader() != nullptr ? match.leader()->cells().size() : 0;
  for (const Table* table : tables_) rows += table->size();
  const std::size_t lanes = std::min(rows / grain + (rows % grain != 0 ? 1 : 0), max_lanes);
  const auto first_row = [&](std::size_t lane) { return static_cast<std::size_t>(std::uint64_t{rows} * lane / lanes); };

  chunks_.clear();
  starts_.assign(1, 0);
  auto table = tables_.begin();
  std::size_t row = 0;
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    for (std::size_t left = first_row(lane + 1) - first_row(lane); left != 0 && match.leader() == nullptr;) {
      for (; row == (*table)->size(); ++table) row = 0;
      Chunk& chunk = chunks_.emplace_back(match.chunk_of(**table));
      chunk.begin = row;
      chunk.end = row = std::min(row + left, chunk.end);
      left -= chunk.end - chunk.begin;
    }
    starts_.push_back(match.leader() != nullptr ? first_row(lane + 1) : chunks_.size());
  }
}

}  // namespace tock::detail

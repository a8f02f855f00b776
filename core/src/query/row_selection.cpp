#include "row_selection.hpp"

namespace tock::detail {

void RowSelection::select_none() {
  for (const TableId table : tables_) first_words_[table] = 0;
  tables_.clear();
  words_.resize(1);
  if (leader_ != nullptr) leader_words_.assign(leader_->size() / 64 + 1, 0);
  rows_ = {false, first_words_, words_.data()};
}

std::size_t RowSelection::add_table(TableId table) {
  if (table >= first_words_.size()) first_words_.resize(table + 1);
  const std::size_t first = words_.size();
  words_.resize(first + store_->tables[table].size() / 64 + 1);
  tables_.push_back(table);
  first_words_[table] = static_cast<std::uint32_t>(first);
  rows_ = {false, first_words_, words_.data()};
  return first;
}

void RowSelection::add_to_leader(Cell cell) noexcept {
  if (const Row found = leader_->index().find(cell); found != 0)
    leader_words_[(found - 1) / 64] |= std::uint64_t{1} << (found - 1) % 64;
}

}  // namespace tock::detail

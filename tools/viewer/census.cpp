#include "census.hpp"

#include <tock/relations/hierarchy.hpp>

#include <algorithm>

namespace tock::view {

Census::Census(const SavedState& state, std::size_t family_limit) {
  for (const SavedGroup& table : state.groups()) {
    for (std::uint32_t row = 0; !table.sparse && row < table.size(); ++row) {
      by_id_.emplace_back(table.entity(row), static_cast<Index>(members_.size()));
      members_.push_back({table.entity(row), &table, row});
    }
  }
  std::ranges::sort(by_id_);
  link();
  find_families(family_limit);
}

Census::Index Census::find(Entity id) const noexcept {
  const auto found = std::ranges::lower_bound(by_id_, id, {}, &std::pair<Entity, Index>::first);
  return found != by_id_.end() && found->first == id ? found->second : none;
}

void Census::link() {
  for (Member& member : members_) {
    const auto column = std::ranges::find(member.table->columns, type_of<ChildOf>.name, &SavedColumn::name);
    if (column == member.table->columns.end() || column->type->mirror.empty()) continue;
    member.parent = find((*column)[member.row]["target"].entity());
    member.next_sibling = find(column->next_source(member.row));
    if (member.parent != none) ++members_[member.parent].children;
  }
}

void Census::find_families(std::size_t limit) {
  std::vector<std::uint32_t> sizes(members_.size(), 1);
  std::vector<std::uint32_t> children_left(members_.size());
  std::vector<Index> children_first;
  for (Index index = 0; index < members_.size(); ++index) {
    members_[index].family = index;
    children_left[index] = members_[index].children;
    if (children_left[index] == 0) children_first.push_back(index);
  }
  for (std::size_t next = 0; next < children_first.size(); ++next) {
    const Index parent = members_[children_first[next]].parent;
    if (parent == none) continue;
    sizes[parent] += sizes[children_first[next]];
    if (--children_left[parent] == 0) children_first.push_back(parent);
  }

  for (Index index = 0; index < members_.size(); ++index) {
    if (children_left[index] != 0) members_[index].parent = none;
  }
  for (std::size_t left = children_first.size(); left != 0; --left) {
    Member& member = members_[children_first[left - 1]];
    if (member.parent != none && sizes[member.parent] <= limit) member.family = members_[member.parent].family;
  }
}

}  // namespace tock::view

#include "index_keeper.hpp"

#include <tock/core/hash.hpp>

#include <utility>

namespace tock::detail {

const std::set<Entity>& IndexKeeper::find(const void* value) const {
  const auto found = contents_.groups.find(stable_bytes(*type_, value));
  return found != contents_.groups.end() ? found->second : nobody_;
}

void IndexKeeper::cover(std::size_t cell_count) {
  const std::size_t pages = (cell_count + page_size - 1) / page_size;
  if (pages > contents_.versions.size()) contents_.versions.resize(pages);
  if (cell_count > contents_.entries.size()) contents_.entries.resize(pages * page_size);
}

void IndexKeeper::drop_if_empty(const Group& group) noexcept {
  if (group.second.empty()) contents_.groups.erase(contents_.groups.find(group.first));
}

/// The write that was checked last may never have been linked.
void IndexKeeper::drop_next_group() noexcept {
  if (next_group_ != nullptr) drop_if_empty(*std::exchange(next_group_, nullptr));
}

Keeper::Verdict IndexKeeper::check_write(const Write& write) {
  drop_next_group();
  cover(index_of(write.cell) + 1);
  if (spare_.empty()) spare_.emplace();
  next_group_ = &*contents_.groups.try_emplace(stable_bytes(*type_, write.value)).first;
  return {};
}

void IndexKeeper::link(const Write& write) noexcept {
  Entry& entry = contents_.entries[index_of(write.cell)];
  if (entry.group != next_group_) {
    unlink({&write.cell, 1});
    auto node = spare_.extract(spare_.begin());
    node.value() = write.entity;
    next_group_->second.insert(std::move(node));
    contents_.versions.mark(index_of(write.cell) / page_size);
  }
  entry = {std::exchange(next_group_, nullptr), write.entity};
}

void IndexKeeper::unlink(std::span<const Cell> cells) noexcept {
  for (const Cell cell : cells) {
    if (index_of(cell) >= contents_.entries.size()) continue;
    const auto [group, entity] = std::exchange(contents_.entries[index_of(cell)], {});
    if (group == nullptr) continue;
    contents_.versions.mark(index_of(cell) / page_size);
    group->second.erase(entity);
    if (group != next_group_) drop_if_empty(*group);
  }
}

void IndexKeeper::clear() noexcept {
  drop_next_group();
  Contents old = std::exchange(contents_, Contents{cells_.allocator()});
  if (changes_ && !changes_->cleared) changes_->cleared.emplace(std::move(old));
}

void IndexKeeper::shrink() { changes_.reset(); }

Keeper::Flaw IndexKeeper::audit(std::span<const Write> holders) const {
  for (const Write& holder : holders) {
    const auto group = contents_.groups.find(stable_bytes(*type_, holder.value));
    if (group == contents_.groups.end() || !group->second.contains(holder.entity))
      return {"an index does not list an entity under its value", holder.entity};
  }
  std::size_t listed = 0;
  for (const auto& [value, entities] : contents_.groups) listed += entities.size();
  return listed == holders.size() ? Flaw{} : Flaw{"an index lists an entity too many"};
}

}  // namespace tock::detail

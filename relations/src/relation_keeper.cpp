#include "relation_keeper.hpp"

#include <tock/core/hash.hpp>

#include <algorithm>
#include <array>
#include <new>
#include <utility>

namespace tock::detail {

LinkTable::~LinkTable() {
  for (Page*& page : pages_) free_page(page);
}

void LinkTable::free_page(Page*& page) noexcept {
  if (page != nullptr) cells_.allocator().deallocate(std::exchange(page, nullptr), sizeof(Page), alignof(Page));
}

void LinkTable::shrink() {
  const auto takes_part = [](const Links& links) {
    return links.target != Cell::none || links.first_source != Cell::none;
  };
  for (Page*& page : pages_) {
    if (page != nullptr && std::ranges::none_of(page->links, takes_part)) free_page(page);
  }
  while (!pages_.empty() && pages_.back() == nullptr) pages_.pop_back();
  pages_.shrink_to_fit();
}

Links& LinkTable::add_page(Cell cell) {
  static_assert(page_size <= 256, "index_in_page has eight bits");
  if (page_of(cell) >= pages_.size()) pages_.resize(page_of(cell) + 1);
  Page& page = *(pages_[page_of(cell)] = ::new (cells_.allocator().allocate(sizeof(Page), alignof(Page))) Page);
  page.owner = this;
  for (std::size_t i = 0; i < page_size; ++i) page.links[i].index_in_page = static_cast<std::uint8_t>(i);
  return page.links[index_of(cell)];
}

RelationKeeper::RelationKeeper(Cells cells, const Relation& options, std::size_t target_offset)
    : LinkKeeper{{.kind = kind,
                  .kept_name = std::string{options.mirror},
                  .fate_of_sources = options.linked_spawn ? Fate::despawned : Fate::lose_component,
                  .displaces = options.one_to_one},
                 cells},
      target_offset_{target_offset},
      seed_{stable_hash(options.mirror)},
      exclusive_{options.exclusive},
      acyclic_{options.acyclic} {}

Keeper::Verdict RelationKeeper::check(const Write& write) {
  const Entity target = *reinterpret_cast<const Entity*>(static_cast<const std::byte*>(write.value) + target_offset_);
  const Cell target_cell = links_.cells().find(target);
  if (target_cell == Cell::none) return {true, ErrorCode::dead_target, target};
  if (write.replaces && !exclusive_) return {true, ErrorCode::already_present, target};

  checked_ = {&links_.obtain(write.cell), &links_.obtain(target_cell), target_cell};
  if (checked_.source->target == target_cell) return {};
  if (acyclic_ && (target_cell == write.cell ||
                   (checked_.source->first_source != Cell::none && is_below(target_cell, write.cell)))) {
    return {true, ErrorCode::cycle, target};
  }
  if (checked_.target->source_count == LinkTable::max_sources) return {true, ErrorCode::limit_exceeded, target};
  return {};
}

/// Walks up from `cell` and through the subtree of `top` by turns. If `cell` is in that subtree, the way up is the
/// shorter walk, so the first to end settles it. Joining two trees then costs no more than the smaller one.
bool RelationKeeper::is_below(Cell cell, Cell top) const noexcept {
  for (Cell up = links_[cell].target, down = top; up != Cell::none; up = links_[up].target) {
    if (up == top) return true;
    down = links_.next_below(down, top);
    if (down == Cell::none) return false;
  }
  return false;
}

Cell RelationKeeper::displaced(const Write& write) const noexcept {
  return checked_.target->first_source != write.cell ? checked_.target->first_source : Cell::none;
}

void RelationKeeper::link(const Write& write) noexcept {
  Links& source = *checked_.source;
  if (source.target == checked_.target_cell) return;
  if (source.target != Cell::none) detach(write.cell, source);
  source.target = checked_.target_cell;
  append(write.cell, source, *checked_.target);
}

inline void RelationKeeper::append(Cell cell, Links& source, Links& target) noexcept {
  source.next = Cell::none;
  if (target.first_source == Cell::none) {
    target.first_source = source.previous = cell;
  } else {
    Links& first = links_[target.first_source];
    source.previous = first.previous;
    links_[first.previous].next = cell;
    first.previous = cell;
  }
  ++target.source_count;
}

void RelationKeeper::move_before(Cell cell, Cell sibling) noexcept {
  if (cell == sibling) return;
  Links& source = links_[cell];
  const Cell target_cell = source.target;
  Links& target = links_[target_cell];
  detach(cell, source);
  source.target = target_cell;
  if (sibling == Cell::none) return append(cell, source, target);

  Links& next = links_[sibling];
  (target.first_source == sibling ? target.first_source : links_[next.previous].next) = cell;
  source.previous = std::exchange(next.previous, cell);
  source.next = sibling;
  ++target.source_count;
}

void RelationKeeper::detach(Cell cell, Links& links) noexcept {
  Links& target = links_[links.target];
  links_[links.next != Cell::none ? links.next : target.first_source].previous = links.previous;
  (target.first_source == cell ? target.first_source : links_[links.previous].next) = links.next;
  --target.source_count;
  links.target = Cell::none;
}

void RelationKeeper::unlink(std::span<const Cell> cells) noexcept {
  for (const Cell cell : cells) detach(cell, links_[cell]);
}

void RelationKeeper::forget(std::span<const Cell> doomed) noexcept {
  for (const Cell cell : doomed) {
    Links* const links = links_.find(cell);
    if (links == nullptr) continue;
    // A list whose target dies too is dropped whole.
    if (links->target != Cell::none && !links_.cells().doomed(links->target)) detach(cell, *links);
    links->target = Cell::none;
    links->first_source = Cell::none;
    links->source_count = 0;
  }
}

void RelationKeeper::append_sources(Cell target, std::vector<Cell>& sources) const {
  const Links* const links = links_.find(target);
  if (links == nullptr) return;
  for (Cell source = links->first_source; source != Cell::none; source = links_[source].next) sources.push_back(source);
}

const void* RelationKeeper::kept_value(Cell cell) const noexcept {
  const Links* const links = links_.find(cell);
  return links != nullptr && links->first_source != Cell::none ? links : nullptr;
}

/// The values already say who each source's target is. Each source adds who comes after it.
std::uint64_t RelationKeeper::checksum() const {
  const Cells cells = links_.cells();
  std::uint64_t sum = 0;
  for (std::size_t page = 0; page < links_.page_count(); ++page) {
    links_.for_each_in_page(page, [&](Cell cell, const Links& links) {
      if (links.target != Cell::none)
        sum += stable_hash(std::array{cells.entity(cell), cells.entity(links.next)}, seed_);
    });
  }
  return sum;
}

}  // namespace tock::detail

#include "relation_keeper.hpp"

#include <utility>

namespace tock::detail {

RelationKeeper::RelationKeeper(Cells cells, const Relation& options, std::size_t target_offset)
    : LinkKeeper{{.kind = kind,
                  .kept_name = std::string{options.mirror},
                  .fate_of_sources = options.linked_spawn ? Fate::despawned : Fate::lose_component,
                  .displaces = options.one_to_one},
                 cells},
      target_offset_{target_offset},
      exclusive_{options.exclusive},
      acyclic_{options.acyclic} {}

Keeper::Verdict RelationKeeper::check(const Write& write) {
  const Entity target = target_in(write);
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

bool RelationKeeper::move_before(Cell cell, Cell sibling) noexcept {
  if (cell == sibling) return true;
  Links& source = links_[cell];
  if (sibling != Cell::none && links_[sibling].target != source.target) return false;
  const Cell target_cell = source.target;
  Links& target = links_[target_cell];
  detach(cell, source);
  source.target = target_cell;
  if (sibling == Cell::none) return append(cell, source, target), true;

  Links& next = links_[sibling];
  (target.first_source == sibling ? target.first_source : links_[next.previous].next) = cell;
  source.previous = std::exchange(next.previous, cell);
  source.next = sibling;
  ++target.source_count;
  return true;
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

void RelationKeeper::next_sources(std::span<const Entity> sources, std::span<Entity> next) const noexcept {
  const Cells cells = links_.cells();
  for (std::size_t i = 0; i < sources.size(); ++i) next[i] = cells.entity(links_[cells.find(sources[i])].next);
}

}  // namespace tock::detail

#include <tock/relations/traversal.hpp>

namespace tock::detail {

Cell step_up(const LinkTable& table, Cell cell, Cell /*start*/) noexcept { return table[cell].target; }

Cell step_down(const LinkTable& table, Cell cell, Cell start) noexcept { return table.next_below(cell, start); }

Cell step_across(const LinkTable& table, Cell cell, Cell start) noexcept {
  const Cell target = table[start].target;
  if (target == Cell::none) return Cell::none;
  // The walk is on its start only before the first step, since it passes over that afterwards.
  const Cell next = cell == start ? table[target].first_source : table[cell].next;
  return next == start ? table[start].next : next;
}

std::vector<Entity> breadth_first(Position start) {
  if (start.links == nullptr) return {};
  const LinkTable& table = *start.table;
  std::vector<Cell> queue{start.cell};
  std::vector<Entity> entities;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    for (Cell source = table[queue[next]].first_source; source != Cell::none; source = table[source].next) {
      queue.push_back(source);
      entities.push_back(table.cells().entity(source));
    }
  }
  return entities;
}

}  // namespace tock::detail

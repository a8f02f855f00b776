#pragma once

#include <tock/commands/executor.hpp>
#include <tock/relations/detail/link_table.hpp>

#include <array>
#include <cstddef>
#include <span>

namespace tock::detail {

/// An entity to visit, and what it inherits.
struct Descent {
  Cell cell;
  const void* inherited;
};

/// Work that a descent leaves for the next round.
class Backlog;

/// Each entry stands for its entity and the siblings after it.
void defer(Backlog& backlog, const LinkTable& links, std::span<const Descent> siblings);

using DescendAll = void (*)(const void* visit, const LinkTable& links, std::span<const Descent> tops, Backlog& backlog);

/// Calls `descend` in parallel on the roots that have sources, and then on what was deferred, until nothing is left.
void run_descents(const LinkTable& links, Executor& executor, DescendAll descend, const void* visit);

/// `visit(cell, inherited)` may change `inherited` for the entity's sources, and returns false to leave them out.
template <class Visit>
void descend(const Visit& visit, const LinkTable& links, Descent top, Backlog& backlog) {
  // A descent hands the rest over after this many entities, so that a huge tree is shared out.
  constexpr std::size_t most_steps = 4096;
  if (!visit(top.cell, top.inherited) || links[top.cell].first_source == Cell::none) return;

  std::array<Descent, 64> stack;
  std::size_t height = 0;
  stack[height++] = {links[top.cell].first_source, top.inherited};
  for (std::size_t steps = 0; height != 0; ++steps) {
    if (steps == most_steps || height == stack.size()) return defer(backlog, links, {stack.data(), height});
    auto [cell, inherited] = stack[--height];
    const Links& own = links[cell];
    if (own.next != Cell::none) stack[height++] = {own.next, inherited};
    if (visit(cell, inherited) && own.first_source != Cell::none) stack[height++] = {own.first_source, inherited};
  }
}

template <class Visit>
void visit_parent_first(const LinkTable& links, Executor& executor, const Visit& visit) {
  const DescendAll descend_all = [](const void* erased, const LinkTable& table, std::span<const Descent> tops,
                                    Backlog& backlog) {
    for (const Descent& top : tops) descend(*static_cast<const Visit*>(erased), table, top, backlog);
  };
  run_descents(links, executor, descend_all, &visit);
}

}  // namespace tock::detail

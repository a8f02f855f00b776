#pragma once

#include <tock/commands/executor.hpp>
#include <tock/core/prefetch.hpp>
#include <tock/relations/detail/link_table.hpp>

#include <array>
#include <cstddef>
#include <span>

namespace tock::detail {

/// An entity to visit, and what it inherits.
struct Descent {
  Cell cell;
  bool with_siblings;  ///< Whether it also stands for the siblings after it.
  const void* inherited;
};

/// Work that a descent leaves for the next round.
class Backlog;
void defer(Backlog& backlog, const LinkTable& links, std::span<const Descent> rest);

/// A parent-first pass, for compiled code.
struct Descender {
  /// Visits these entities and all below them, or defers some.
  void (*descend)(const void* visitor, const LinkTable& links, std::span<const Descent> tops, Backlog& backlog);
  const void* visitor;
  const LinkTable* links;
};

/// Fills in where to start among one page of cells, and returns how many there are.
using FindTops = std::size_t (*)(const void* context, std::size_t page, std::span<Descent, LinkTable::page_size> tops);

/// The `FindTops` that calls `find(page, tops)` on a `Finder`.
template <class Finder>
std::size_t find_tops_with(const void* finder, std::size_t page, std::span<Descent, LinkTable::page_size> tops) {
  return static_cast<const Finder*>(finder)->find(page, tops);
}

/// Descends in parallel from the tops in so many pages, and then from what was deferred, until nothing is left.
void run_descents(const Descender& descender, Executor& executor, std::size_t pages, FindTops find_tops,
                  const void* context);
/// The same from every root that has sources.
void run_descents(const Descender& descender, Executor& executor);

/// `visitor.locate(cell)` finds an entity's values. `visitor.visit(cell, located, inherited)` may change `inherited`
/// for its sources, and returns false to leave them out.
///
/// In a world that has seen churn, each entity's links, record and values are three cache misses in a row. So entities
/// wait in a queue: the first two are asked for when one joins it, and its values some way before its turn.
template <class Visitor>
void descend(const void* erased, const LinkTable& links, std::span<const Descent> tops, Backlog& backlog) {
  constexpr std::size_t lead = 16;
  constexpr std::size_t capacity = 1024;
  // A descent hands the rest over after this many entities, so that a huge tree is shared out.
  constexpr std::size_t most_steps = 16'384;
  const Visitor visitor = *static_cast<const Visitor*>(erased);
  const Cells cells = links.cells();
  std::array<Descent, capacity> queue;
  std::array<decltype(visitor.locate(Cell{})), lead> located;
  std::size_t turn = 0;
  std::size_t ahead = 0;
  std::size_t end = 0;
  const auto join = [&](Descent descent) {
    cells.prefetch(descent.cell);
    prefetch_to_read(&links[descent.cell]);
    queue[end++ % capacity] = descent;
  };

  for (; turn < most_steps && end - turn + 2 <= capacity; ++turn) {
    for (; end - turn < 2 * lead && !tops.empty(); tops = tops.subspan(1)) join(tops.front());
    if (turn == end) return;
    for (; ahead < end && ahead < turn + lead; ++ahead)
      located[ahead % lead] = visitor.locate(queue[ahead % capacity].cell);
    auto [cell, with_siblings, inherited] = queue[turn % capacity];
    const Links& own = links[cell];
    if (with_siblings && own.next != Cell::none) join({own.next, true, inherited});
    if (visitor.visit(cell, located[turn % lead], inherited) && own.first_source != Cell::none)
      join({own.first_source, true, inherited});
  }
  for (; turn != end; ++turn) defer(backlog, links, {&queue[turn % capacity], 1});
  defer(backlog, links, tops);
}

template <class Locate, class Visit>
struct Visitor {
  Locate locate;
  Visit visit;
};

template <class Visitor>
Descender descender_for(const Visitor& visitor, const Keeper& relation) noexcept {
  return {&descend<Visitor>, &visitor, &static_cast<const LinkKeeper&>(relation).links()};
}

}  // namespace tock::detail

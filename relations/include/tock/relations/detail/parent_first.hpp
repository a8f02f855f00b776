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

/// Descends in parallel from the tops in so many pages, and then from what was deferred, until nothing is left.
void run_descents(const Descender& descender, Executor& executor, std::size_t pages, FindTops find_tops,
                  const void* context);
/// The same from every root that has sources.
void run_descents(const Descender& descender, Executor& executor);

/// `visitor.locate(cell)` finds an entity's values. `visitor.visit(cell, located, inherited)` may change `inherited`
/// for its sources, and returns false to leave them out.
///
/// In a world that has seen churn, each entity's links, record and values are three cache misses in a row. So it works
/// on many entities at once, and each step asks for what the next will need.
template <class Visitor>
void descend(const void* erased, const LinkTable& links, std::span<const Descent> tops, Backlog& backlog) {
  constexpr std::size_t width = 32;
  // A descent hands the rest over after this many entities, so that a huge tree is shared out.
  constexpr std::size_t most_steps = 16'384;
  const Visitor visitor = *static_cast<const Visitor*>(erased);
  const Cells cells = links.cells();
  std::array<Descent, 32 * width> stack;
  std::size_t height = 0;
  const auto push = [&](Descent descent) {
    cells.prefetch(descent.cell);
    prefetch_to_read(&links[descent.cell]);
    stack[height++] = descent;
  };

  for (std::size_t steps = 0; height != 0 || !tops.empty();) {
    for (; height < width && !tops.empty(); tops = tops.subspan(1)) push(tops.front());
    if (steps >= most_steps || height + width > stack.size()) {
      defer(backlog, links, {stack.data(), height});
      return defer(backlog, links, tops);
    }
    const std::size_t count = height < width ? height : width;
    height -= count;
    steps += count;
    std::array<Descent, width> round;
    std::array<decltype(visitor.locate(Cell{})), width> located;
    for (std::size_t i = 0; i < count; ++i) located[i] = visitor.locate((round[i] = stack[height + i]).cell);
    for (std::size_t i = 0; i < count; ++i) {
      auto [cell, with_siblings, inherited] = round[i];
      const Links& own = links[cell];
      if (with_siblings && own.next != Cell::none) push({own.next, true, inherited});
      if (visitor.visit(cell, located[i], inherited) && own.first_source != Cell::none)
        push({own.first_source, true, inherited});
    }
  }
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

// Propagation when many entities have moved: first the roots, then sweeps in row order, and then descents along the
// links to whatever the sweeps have left.
#include <tock/commands/parallel.hpp>
#include <tock/relations/detail/parent_first.hpp>
#include <tock/relations/hierarchy.hpp>

#include "passes.hpp"

#include <algorithm>

namespace tock::detail {
namespace {

/// Overwrites every mark when the full pass ends, so that no bit of `Progress` is left. Unless the pass has succeeded,
/// every entity counts as moved, and the next pass misses none.
class MarkReset {
 public:
  explicit MarkReset(std::span<WriteMark> marks) noexcept : marks_{marks} {}
  MarkReset(const MarkReset&) = delete;
  MarkReset& operator=(const MarkReset&) = delete;
  ~MarkReset() { std::ranges::fill(marks_, value_); }

  void note_success() noexcept { value_ = WriteMark::clean; }

 private:
  std::span<WriteMark> marks_;
  WriteMark value_ = WriteMark::written;
};

/// Without marks it computes every root and finishes none, so the descents do the roots of trees again.
Result<void> visit_roots(World& world, Executor& executor, const Composer& composer, std::span<WriteMark> marks) {
  const auto visit = [composer, progress = Progress{marks}, has_marks = !marks.empty()](
                         Entity entity, const Transform& local, const GlobalTransform& global, Without<ChildOf>,
                         IncludeHidden) {
    const Cell cell = composer.cells.of_living(entity);
    const bool has_moved = !has_marks || (progress.of(cell) & Progress::moved) != 0;
    if (has_moved) composer.store(cell, global, to_global(local));
    if (has_marks) progress.finish(cell, has_moved);
  };
  return parallel_each(world, executor, visit);
}

/// Reports the entities that have only `Half` and are in no tree. Descents report those that are in one.
template <class Half, class Missing>
Result<void> report_broken_loners(World& world, BrokenList& broken) {
  return world.each([&](Entity entity, With<Half>, Without<Missing>, Without<ChildOf>, Without<Children>,
                        IncludeHidden) { broken.add(entity, type_of<Missing>); });
}

/// Finds the unfinished entities of trees that have a finished parent or none. All other unfinished ones are below.
struct UnfinishedTops {
  std::size_t find(std::size_t page, std::span<Descent, LinkTable::page_size> tops) const {
    const std::size_t first = page * LinkTable::page_size;
    const Links* const in_page = links->find(static_cast<Cell>(first));
    if (in_page == nullptr) return 0;
    std::size_t count = 0;
    for (std::size_t word = 0; word < LinkTable::page_size; word += 8) {
      if (progress.are_eight_finished(first + word)) continue;
      for (std::size_t index = word; index < word + 8; ++index) {
        const auto cell = static_cast<Cell>(first + index);
        const Links& own = in_page[index];
        // In bits, since a branch for each of these would be hard to predict.
        const unsigned is_root = (own.target == Cell::none ? 1U : 0U) & (own.source_count != 0 ? 1U : 0U);
        const unsigned may_start = is_root * Progress::finished | progress.of(own.target);
        if ((may_start & ~progress.of(cell) & Progress::finished) != 0) tops[count++] = {cell, false, nullptr};
      }
    }
    for (Descent& top : tops.first(count)) {
      top.inherited = composer->globals.find((*links)[top.cell].target);
      prefetch_to_read(top.inherited);
    }
    return count;
  }

  const Composer* composer;
  const LinkTable* links;
  Progress progress;
};

void descend_to_unfinished(const World& world, Executor& executor, const Composer& composer, Progress progress) {
  const Keeper* const keeper = world.keeper<ChildOf>();
  if (keeper == nullptr) return;
  const Descender descender = descender_for(composer, *keeper);
  const UnfinishedTops tops{&composer, descender.links, progress};
  run_descents(descender, executor, descender.links->page_count(), &find_tops_with<UnfinishedTops>, &tops);
}

}  // namespace

Result<void> propagate_all(World& world, Executor& executor, const Composer& composer, std::span<WriteMark> marks) {
  MarkReset reset{marks};
  const Progress progress{marks};
  if (Result<void> roots = visit_roots(world, executor, composer, marks); !roots) return roots;
  Result<bool> swept_all = marks.empty() ? Result<bool>{false} : sweep_children(world, executor, composer, progress);
  if (!swept_all) return std::move(swept_all).error();
  // An entity with neither half matters only through its children, and the sweeps have left those.
  if (!*swept_all || may_be_broken(world)) {
    descend_to_unfinished(world, executor, composer, progress);
    Result<void> reported = report_broken_loners<Transform, GlobalTransform>(world, *composer.broken).and_then([&] {
      return report_broken_loners<GlobalTransform, Transform>(world, *composer.broken);
    });
    if (!reported) return reported;
  }
  reset.note_success();
  return {};
}

}  // namespace tock::detail

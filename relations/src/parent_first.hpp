#pragma once

#include <tock/commands/executor.hpp>
#include <tock/relations/detail/link_table.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <mutex>
#include <vector>

namespace tock::detail {

/// Visits the trees of an acyclic relation in parallel, each entity after its target.
///
/// `Visitor` has `root(cell)` and `below(cell, const State& of_target)`. Both return a pointer to the entity's own
/// `State`, which must stay where it is, or null to leave out its subtree.
template <class State, class Visitor>
class ParentFirst {
 public:
  ParentFirst(const LinkTable& links, const Visitor& visitor) noexcept : links_{&links}, visitor_{&visitor} {}

  void run(Executor& executor) {
    run_in_slices(executor, links_->page_count(), pages_per_job, [this](std::size_t page) {
      links_->for_each_in_page(page, [this](Cell cell, const Links& links) {
        if (links.target == Cell::none && links.first_source != Cell::none) descend(links, visitor_->root(cell));
      });
    });
    for (std::vector<Work> round; !deferred_.empty(); round.clear()) {
      round.swap(deferred_);
      run_in_slices(executor, round.size(), subtrees_per_job, [&](std::size_t index) {
        const auto [cell, of_target] = round[index];
        descend((*links_)[cell], visitor_->below(cell, *of_target));
      });
    }
  }

 private:
  static constexpr std::size_t pages_per_job = 4;
  static constexpr std::size_t subtrees_per_job = 16;
  /// One descent hands the rest over to the next round after this many entities, so that a huge tree is shared out.
  static constexpr std::size_t steps_per_descent = 4096;

  struct Work {
    Cell cell;
    const State* of_target;
  };

  template <class Task>
  static void run_in_slices(Executor& executor, std::size_t count, std::size_t slice, const Task& task) {
    executor.run((count + slice - 1) / slice, [&](std::size_t job, std::size_t /*thread*/) {
      for (std::size_t index = job * slice; index < std::min(count, (job + 1) * slice); ++index) task(index);
    });
  }

  void descend(const Links& top, const State* state) {
    if (state == nullptr || top.first_source == Cell::none) return;
    // Each entry is a sibling that is still to be visited, along with those after it.
    std::array<Work, 64> stack;
    std::size_t height = 0;
    stack[height++] = {top.first_source, state};
    for (std::size_t steps = 0; height != 0; ++steps) {
      if (steps == steps_per_descent || height == stack.size()) return defer({stack.data(), height});
      const auto [cell, of_target] = stack[--height];
      const Links& links = (*links_)[cell];
      if (links.next != Cell::none) stack[height++] = {links.next, of_target};
      const State* const own = visitor_->below(cell, *of_target);
      if (own != nullptr && links.first_source != Cell::none) stack[height++] = {links.first_source, own};
    }
  }

  void defer(std::span<const Work> siblings) {
    const std::scoped_lock lock{mutex_};
    for (const auto [first, of_target] : siblings) {
      for (Cell cell = first; cell != Cell::none; cell = (*links_)[cell].next) deferred_.push_back({cell, of_target});
    }
  }

  const LinkTable* links_;
  const Visitor* visitor_;
  std::mutex mutex_;
  std::vector<Work> deferred_;
};

}  // namespace tock::detail

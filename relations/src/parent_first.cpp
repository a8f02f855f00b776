#include <tock/relations/detail/parent_first.hpp>

#include <algorithm>
#include <mutex>
#include <vector>

namespace tock::detail {

class Backlog {
 public:
  std::mutex mutex;
  std::vector<Descent> tops;
};

void defer(Backlog& backlog, const LinkTable& links, std::span<const Descent> siblings) {
  const std::scoped_lock lock{backlog.mutex};
  for (const auto [first, inherited] : siblings) {
    for (Cell cell = first; cell != Cell::none; cell = links[cell].next) backlog.tops.push_back({cell, inherited});
  }
}

namespace {

/// Calls `task(begin, end)` in parallel for slices of `count`.
template <class Task>
void run_in_slices(Executor& executor, std::size_t count, std::size_t slice, const Task& task) {
  executor.run((count + slice - 1) / slice,
               [&](std::size_t job, std::size_t /*thread*/) { task(job * slice, std::min(count, (job + 1) * slice)); });
}

}  // namespace

void run_descents(const LinkTable& links, Executor& executor, DescendAll descend, const void* visit) {
  constexpr std::size_t pages_per_job = 4;
  constexpr std::size_t subtrees_per_job = 16;
  Backlog backlog;
  run_in_slices(executor, links.page_count(), pages_per_job, [&](std::size_t begin, std::size_t end) {
    std::array<Descent, LinkTable::page_size> roots;
    for (std::size_t page = begin; page < end; ++page) {
      std::size_t count = 0;
      links.for_each_in_page(page, [&](Cell cell, const Links& own) {
        if (own.target == Cell::none && own.first_source != Cell::none) roots[count++] = {cell, nullptr};
      });
      descend(visit, links, {roots.data(), count}, backlog);
    }
  });
  for (std::vector<Descent> round; !backlog.tops.empty(); round.clear()) {
    round.swap(backlog.tops);
    run_in_slices(executor, round.size(), subtrees_per_job, [&](std::size_t begin, std::size_t end) {
      descend(visit, links, std::span{round}.subspan(begin, end - begin), backlog);
    });
  }
}

}  // namespace tock::detail

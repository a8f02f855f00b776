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

void defer(Backlog& backlog, const LinkTable& links, std::span<const Descent> rest) {
  const std::scoped_lock lock{backlog.mutex};
  for (const auto [first, with_siblings, inherited] : rest) {
    for (Cell cell = first; cell != Cell::none; cell = with_siblings ? links[cell].next : Cell::none)
      backlog.tops.push_back({cell, false, inherited});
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

void run_descents(const Descender& descender, Executor& executor, std::size_t pages, FindTops find_tops,
                  const void* context) {
  constexpr std::size_t pages_per_job = 8;
  constexpr std::size_t subtrees_per_job = 256;
  Backlog backlog;
  const auto descend_from = [&](std::span<const Descent> tops) {
    if (!tops.empty()) descender.descend(descender.visitor, *descender.links, tops, backlog);
  };
  run_in_slices(executor, pages, pages_per_job, [&](std::size_t begin, std::size_t end) {
    std::array<Descent, pages_per_job * LinkTable::page_size> tops;
    std::size_t count = 0;
    for (std::size_t page = begin; page < end; ++page)
      count += find_tops(context, page, std::span{tops}.subspan(count).first<LinkTable::page_size>());
    descend_from({tops.data(), count});
  });
  for (std::vector<Descent> round; !backlog.tops.empty(); round.clear()) {
    round.swap(backlog.tops);
    // A few large subtrees must not end up in one job.
    const std::size_t slice =
        std::clamp<std::size_t>(round.size() / (4 * executor.thread_count()), 1, subtrees_per_job);
    run_in_slices(executor, round.size(), slice, [&](std::size_t begin, std::size_t end) {
      descend_from(std::span{round}.subspan(begin, end - begin));
    });
  }
}

void run_descents(const Descender& descender, Executor& executor) {
  const FindTops find_roots = [](const void* links, std::size_t page, std::span<Descent, LinkTable::page_size> roots) {
    std::size_t count = 0;
    static_cast<const LinkTable*>(links)->for_each_in_page(page, [&](Cell cell, const Links& own) {
      if (own.target == Cell::none && own.first_source != Cell::none) roots[count++] = {cell, false, nullptr};
    });
    return count;
  };
  run_descents(descender, executor, descender.links->page_count(), find_roots, descender.links);
}

}  // namespace tock::detail

#include "parallel_commit.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace tock::detail {

void ParallelCommit::open(Executor& executor) noexcept {
  TOCK_ASSERT(!is_open() && queue_.size() == 0);
  if (executor.thread_count() == 1 || pipeline_->directory.size() < limits.least_entities) return;
  executor_ = &executor;
  paused_steps_ = 0;
}

/// Empties the queue before a command that cannot join it.
void ParallelCommit::make_way() {
  // Where the queue is emptied this often, it only adds work.
  if (queue_.size() < limits.least_moves) paused_steps_ = queue_.size() != 0 ? limits.pause : limits.pause / 64;
  flush();
}

void ParallelCommit::flush() {
  if (queue_.size() == 0) return;
  const std::size_t threads = queue_.size() < limits.least_moves ? 1 : executor_->thread_count();
  const std::size_t share_count = std::bit_floor(std::min(threads, MoveQueue::most_shares));
  std::array<bool, MoveQueue::most_shares> is_done{};
  // A job system may throw before it has started every job.
  const ScopeExit commit_the_rest{[&] {
    for (std::size_t share = 0; share < share_count; ++share) {
      if (!is_done[share]) queue_.commit(share, share_count);
    }
    queue_.clear();
  }};
  executor_->run(share_count, [&](std::size_t share, std::size_t /*thread*/) {
    queue_.commit(share, share_count);
    is_done[share] = true;
  });
}

void ParallelCommit::commit_on_this_thread() noexcept {
  if (queue_.size() != 0) queue_.commit(0, 1);
  queue_.clear();
}

}  // namespace tock::detail

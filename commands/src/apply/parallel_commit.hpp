#pragma once

#include <tock/commands/executor.hpp>

#include "core_apply.hpp"
#include "core_support.hpp"

#include <cstddef>

namespace tock::detail {

/// Moves the values of a large apply on several threads. Commands are still decided in order on the calling thread, and
/// any that is not for the `MoveQueue` finds the queue empty.
class ParallelCommit {
 public:
  /// Where threads begin to pay. No result depends on these, and the stress harness lowers them to show that.
  struct Limits {
    std::size_t least_entities = 200'000;  ///< In a smaller world, one thread was as often quicker.
    std::size_t least_columns = 4;         ///< Of the first move. Fewer are not worth dividing.
    std::size_t least_moves = 1'024;       ///< Fewer are committed on the calling thread.
    std::size_t most_moves = 32'768;
    std::size_t pause = 4'096;  ///< After too few moves, so many steps go without the queue.
  };

  /// One apply, which may span several lists of runs. Their memory must outlive it.
  class Scope {
   public:
    Scope(ParallelCommit& commit, Executor& executor) noexcept : commit_{commit} { commit.open(executor); }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    /// After a throw, the commands in the queue take effect too.
    ~Scope() {
      commit_.commit_on_this_thread();
      commit_.executor_ = nullptr;
    }

    void finish() { commit_.flush(); }

   private:
    ParallelCommit& commit_;
  };

  ParallelCommit(Pipeline& pipeline, Allocator& allocator) noexcept : pipeline_{&pipeline}, queue_{allocator} {}

  /// Whether this apply may use threads at all.
  [[nodiscard]] bool is_open() const noexcept { return executor_ != nullptr; }
  /// Whether the next commands are likely to be queued.
  [[nodiscard]] bool is_queueing() const noexcept { return is_open() && paused_steps_ == 0; }

  /// Queues the batch's next command, or else empties the queue and returns false. It must be open.
  [[nodiscard]] TOCK_DETAIL_INLINE bool defers(Batch& batch) {
    TOCK_ASSERT(is_open());
    if (paused_steps_ != 0) {
      --paused_steps_;
      return false;
    }
    if (queue_.size() == limits.most_moves) flush();
    // A throw destroys the payloads that are left, and their destructors may look at the world.
    bool has_thrown = true;
    const ScopeExit commit_first{[&] {
      if (has_thrown) commit_on_this_thread();
    }};
    const bool is_queued = queue_.try_add(*pipeline_, batch, limits.least_columns);
    has_thrown = false;
    if (!is_queued) make_way();
    return is_queued;
  }

  /// Commits what is in the queue.
  void flush();

  void shrink() noexcept { queue_.shrink(); }

  Limits limits;

 private:
  void open(Executor& executor) noexcept;
  void make_way();
  void commit_on_this_thread() noexcept;

  Pipeline* pipeline_;
  Executor* executor_ = nullptr;
  std::size_t paused_steps_ = 0;
  MoveQueue queue_;
};

}  // namespace tock::detail

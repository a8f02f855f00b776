#include "job_systems.hpp"
#include "shares.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <mutex>

namespace tock::detail {

namespace {

/// oneTBB runs no more threads than there are cores unless a `global_control` allows it, and of several it obeys the
/// lowest. So all executors that need one share one, which only ever grows while any of them lives.
class Oversubscription {
 public:
  static std::shared_ptr<Oversubscription> allow(std::size_t threads) {
    if (threads <= tbb_core_count()) return nullptr;
    static std::mutex mutex;
    static std::weak_ptr<Oversubscription> current;
    const std::scoped_lock lock{mutex};
    std::shared_ptr<Oversubscription> shared = current.lock();
    // The host allows as many already, and a control of ours would lower its limit.
    if (!shared && threads <= tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism))
      return nullptr;
    if (!shared) current = shared = std::make_shared<Oversubscription>();
    if (threads > shared->threads_) {
      shared->control_ = std::make_unique<tbb::global_control>(tbb::global_control::max_allowed_parallelism, threads);
      shared->threads_ = threads;
    }
    return shared;
  }

 private:
  std::size_t threads_ = 0;
  std::unique_ptr<tbb::global_control> control_;
};

class TbbJobs final : public JobSystem {
 public:
  explicit TbbJobs(std::size_t threads)
      : threads_{threads}, allowance_{Oversubscription::allow(threads)}, arena_{static_cast<int>(threads)} {}

  [[nodiscard]] std::size_t thread_count() const noexcept override { return threads_; }

  void run(std::size_t count, const Job& job) override {
    const std::size_t threads = std::min(threads_, count);
    // A run starts where the last one ended, whose rows are the likeliest to be in the cache.
    Shares shares{count, threads, runs_.fetch_add(1, std::memory_order_relaxed) % 2 == 1};
    // Isolated, or cancelling a task group of the host's that runs a schedule would skip lanes. A system's own use of
    // oneTBB inherits this context's floating-point settings, which are captured before the arena installs its own.
    tbb::task_group_context context{tbb::task_group_context::isolated, tbb::task_group_context::fp_settings};
    arena_.execute([&] {
      // A thread that waits, here or in a system's own use of oneTBB, must not start another lane: it may hold a lock.
      const auto work = [&](std::size_t thread) { tbb::this_task_arena::isolate([&] { shares.work(job, thread); }); };
      tbb::this_task_arena::isolate(
          [&] { tbb::parallel_for(std::size_t{0}, threads, work, tbb::static_partitioner{}, context); });
    });
  }

 private:
  std::size_t threads_;
  std::shared_ptr<Oversubscription> allowance_;
  tbb::task_arena arena_;
  std::atomic<unsigned> runs_{0};
};

}  // namespace

std::size_t tbb_core_count() { return static_cast<std::size_t>(tbb::info::default_concurrency()); }

std::unique_ptr<JobSystem> make_tbb_jobs(std::size_t threads) { return std::make_unique<TbbJobs>(threads); }

}  // namespace tock::detail

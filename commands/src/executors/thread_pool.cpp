#include "job_systems.hpp"

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <thread>
#include <vector>

namespace tock::detail {

namespace {

/// Workers that sleep between runs and share one counter of indices. It synchronises through a mutex alone, so that
/// ThreadSanitizer can follow it.
class ThreadPool final : public JobSystem {
 public:
  explicit ThreadPool(std::size_t threads) : threads_{threads} {}

  ~ThreadPool() override {
    {
      const std::scoped_lock lock{mutex_};
      stopping_ = true;
    }
    work_ready_.notify_all();
    for (std::thread& worker : workers_) worker.join();
  }

  /// Apart from the constructor, so that those already started are joined if one cannot start.
  void start() {
    for (std::size_t thread = 1; thread < threads_; ++thread) workers_.emplace_back([this, thread] { serve(thread); });
  }

  [[nodiscard]] std::size_t thread_count() const noexcept override { return threads_; }

  void run(std::size_t count, const Job& job) override {
    std::unique_lock lock{mutex_};
    if (in_use_) {
      // Another world has the workers, or this call comes from one of them. Waiting could never end.
      lock.unlock();
      for (std::size_t index = 0; index < count; ++index) job(index, 0);
      return;
    }
    in_use_ = true;
    job_ = &job;
    count_ = count;
    next_.store(0, std::memory_order_relaxed);
    ++round_;
    lock.unlock();
    work_ready_.notify_all();

    work(job, 0);

    lock.lock();
    job_ = nullptr;
    all_done_.wait(lock, [this] { return busy_workers_ == 0; });
    in_use_ = false;
  }

 private:
  void work(const Job& job, std::size_t thread) {
    for (std::size_t index = 0; (index = next_.fetch_add(1, std::memory_order_relaxed)) < count_;) job(index, thread);
  }

  void serve(std::size_t thread) {
    std::unique_lock lock{mutex_};
    for (std::uint64_t served = 0;;) {
      work_ready_.wait(lock, [&] { return stopping_ || (job_ != nullptr && round_ != served); });
      if (stopping_) return;
      served = round_;
      const Job& job = *job_;
      ++busy_workers_;
      lock.unlock();
      work(job, thread);
      lock.lock();
      if (--busy_workers_ == 0) all_done_.notify_one();
    }
  }

  std::size_t threads_;
  std::vector<std::thread> workers_;
  std::mutex mutex_;
  std::condition_variable work_ready_;
  std::condition_variable all_done_;
  const Job* job_ = nullptr;
  std::size_t count_ = 0;
  std::uint64_t round_ = 0;
  std::size_t busy_workers_ = 0;
  bool in_use_ = false;
  bool stopping_ = false;
  std::atomic<std::size_t> next_{0};
};

}  // namespace

std::unique_ptr<JobSystem> make_thread_pool(std::size_t threads) {
  auto pool = std::make_unique<ThreadPool>(threads);
  pool->start();
  return pool;
}

}  // namespace tock::detail

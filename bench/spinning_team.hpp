#pragma once

#include "inputs.hpp"

#include <atomic>
#include <functional>
#include <stop_token>
#include <thread>
#include <vector>

namespace bench {

/// The quickest fork and join there is: workers that never sleep.
class SpinningTeam {
 public:
  explicit SpinningTeam(int threads) : size_{threads} {}

  [[nodiscard]] int size() const { return size_; }

  /// The workers exist only during `work`, or they would take a core from the other contenders.
  void awake_during(const std::function<void()>& work) {
    std::vector<std::jthread> workers;
    for (int thread = 1; thread < size_; ++thread) {
      workers.emplace_back(
          [this, thread, seen = round_.load()](const std::stop_token& stop) { serve(stop, thread, seen); });
    }
    slices(0, [](int, u32, u32) {});
    work();
  }

  /// Calls `body(thread, begin, end)` for one slice of `count` on each thread.
  template <class Body>
  void slices(u32 count, Body body) {
    if (size_ == 1) return body(0, 0U, count);
    auto job = [&](int thread) {
      body(thread, u32(u64(count) * u64(thread) / u64(size_)), u32(u64(count) * u64(thread + 1) / u64(size_)));
    };
    job_ = &job;
    call_ = [](void* erased, int thread) { (*static_cast<decltype(job)*>(erased))(thread); };
    pending_.store(size_ - 1, std::memory_order_relaxed);
    round_.fetch_add(1, std::memory_order_release);
    job(0);
    while (pending_.load(std::memory_order_acquire) != 0) relax();
  }

 private:
  static void relax() {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#endif
  }

  void serve(const std::stop_token& stop, int thread, u64 seen) {
    for (;; ++seen) {
      for (; round_.load(std::memory_order_acquire) == seen; relax()) {
        if (stop.stop_requested()) return;
      }
      call_(job_, thread);
      pending_.fetch_sub(1, std::memory_order_release);
    }
  }

  alignas(64) std::atomic<u64> round_{0};
  void* job_ = nullptr;
  void (*call_)(void*, int) = nullptr;
  int size_;
  alignas(64) std::atomic<int> pending_{0};
};

}  // namespace bench

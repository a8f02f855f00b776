#pragma once

#include "common.hpp"

#include <atomic>
#include <chrono>
#include <memory>
#include <thread>

namespace test {

/// Runs lanes last to first, and delays some at random.
class UnrulyJobs final : public tock::JobSystem {
 public:
  UnrulyJobs(Executor inner, bool reversed, std::uint64_t seed)
      : inner_{std::move(inner)}, reversed_{reversed}, seed_{seed} {}

  /// A schedule does not ask a job system that has one thread.
  [[nodiscard]] std::size_t thread_count() const noexcept override { return inner_.thread_count() + 1; }

  void run(std::size_t count, const Job& job) override {
    ++seed_;
    inner_.run(count, [&](std::size_t index, std::size_t thread) {
      Random random{seed_ * 1000 + index};
      if (random.below(8) == 0) std::this_thread::sleep_for(std::chrono::microseconds{random.below(200)});
      job(reversed_ ? count - 1 - index : index, thread);
    });
  }

 private:
  Executor inner_;
  bool reversed_;
  std::uint64_t seed_;
};

/// Hands out even the smallest work.
inline Executor eager(Executor executor) {
  executor.set_inline_seconds(0);
  return executor;
}

inline Executor unruly(Executor inner, bool reversed, std::uint64_t seed = 0) {
  return eager(Executor{std::make_unique<UnrulyJobs>(std::move(inner), reversed, seed)});
}

/// What `play(executor)` returns, which must be the same on 1, 2 and 8 threads.
template <class Play>
auto same_on_any_threads(const Play& play) {
  Executor one{1};
  Executor two = eager(Executor{2});
  Executor eight = unruly(Executor{8}, true);
  auto expected = play(one);
  CHECK(play(two) == expected);
  CHECK(play(eight) == expected);
  return expected;
}

/// Tells whether a number of threads can all be in one place at the same time.
class Meeting {
 public:
  explicit Meeting(std::size_t threads) : expected_{threads} {}

  /// Waits for the others. The deadline only keeps a failing test from hanging.
  void attend() {
    ++arrived_;
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds{60};
    while (arrived_ < expected_ && !missed_) {
      if (std::chrono::steady_clock::now() > deadline) missed_ = true;
      std::this_thread::yield();
    }
  }

  [[nodiscard]] bool took_place() const { return arrived_ == expected_ && !missed_; }

 private:
  std::size_t expected_;
  std::atomic<std::size_t> arrived_{0};
  std::atomic<bool> missed_{false};
};

}  // namespace test

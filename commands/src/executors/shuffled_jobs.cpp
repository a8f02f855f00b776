#include <tock/commands/executor.hpp>
#include <tock/core/random.hpp>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <numeric>
#include <thread>
#include <utility>
#include <vector>

namespace tock {
namespace {

class ShuffledJobs final : public JobSystem {
 public:
  ShuffledJobs(Executor inner, std::uint64_t seed) noexcept
      : inner_{std::move(inner)}, next_seed_{Random{seed}.bits()} {}

  [[nodiscard]] std::size_t thread_count() const noexcept override {
    return is_posing() ? posed_threads : inner_.thread_count();
  }

  void run(std::size_t count, const Job& job) override {
    const std::uint64_t seed = next_seed_.fetch_add(count + 1, std::memory_order_relaxed);
    std::vector<std::size_t> order(count);
    std::iota(order.begin(), order.end(), std::size_t{0});
    Random{seed + count}.shuffle(order);
    inner_.run(count, [&](std::size_t turn, std::size_t thread) {
      Random random{seed + turn};
      if (is_posing()) return job(order[turn], static_cast<std::size_t>(random.below(posed_threads)));
      // One delay in a run, on average, or many lanes would take for ever.
      if (random.below(count) == 0) std::this_thread::sleep_for(std::chrono::microseconds{random.below(100)});
      job(order[turn], thread);
    });
  }

 private:
  static constexpr std::size_t posed_threads = 4;

  [[nodiscard]] bool is_posing() const noexcept { return inner_.thread_count() == 1; }

  Executor inner_;
  std::atomic<std::uint64_t> next_seed_;
};

}  // namespace

Executor Executor::shuffled(Executor inner, std::uint64_t seed) {
  Executor executor{std::make_unique<ShuffledJobs>(std::move(inner), seed)};
  executor.set_inline_seconds(0);
  return executor;
}

}  // namespace tock

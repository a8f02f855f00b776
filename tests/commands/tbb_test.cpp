// What holds for a game that uses oneTBB itself.
#include "support/job_systems.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>

#include <atomic>
#include <cfenv>
#include <thread>

namespace test {
namespace {

TEST_CASE("an executor leaves a higher limit of the host's as it is") {
  constexpr auto limit = tbb::global_control::max_allowed_parallelism;
  const auto cores = static_cast<std::size_t>(tbb::info::default_concurrency());
  const tbb::global_control hosts{limit, cores + 8};
  const Executor executor{cores + 2};
  CHECK(tbb::global_control::active_value(limit) == cores + 8);
}

TEST_CASE("a job that waits in a loop of its own starts no other job") {
  static thread_local bool is_inside = false;
  std::atomic<int> nested{0};
  Executor executor{8};
  for (int round = 0; round < 300; ++round) {
    executor.run(8, [&](std::size_t /*index*/, std::size_t /*thread*/) {
      if (std::exchange(is_inside, true)) ++nested;
      tbb::parallel_for(0, 8, [](int /*part*/) { std::this_thread::yield(); });
      is_inside = false;
    });
  }
  CHECK(nested == 0);
}

/// Counts the parts of a nested loop that round 1/3 down. To the nearest, it is rounded up.
struct RoundedDown {
  void operator()(int /*part*/) const {
    const volatile float three = 3;
    if (1 / three < 0x1.555556p-2F) ++*count;
  }
  std::atomic<int>* count;
};

TEST_CASE("oneTBB work inside a job rounds as the caller does, and not as the executor's first run did") {
  Executor executor{3};
  for (const int mode : {FE_TONEAREST, FE_DOWNWARD, FE_TONEAREST}) {
    std::atomic<int> count{0};
    std::fesetround(mode);
    executor.run(4,
                 [&](std::size_t /*index*/, std::size_t /*thread*/) { tbb::parallel_for(0, 50, RoundedDown{&count}); });
    std::fesetround(FE_TONEAREST);
    CHECK(count == (mode == FE_DOWNWARD ? 200 : 0));
  }
}

TEST_CASE("a system's own context with fp_settings rounds as the caller does on any executor") {
  const std::size_t threads = GENERATE(1U, 3U);
  Executor executor = GENERATE(false, true) ? Executor::with_std_threads(threads) : Executor{threads};
  World world;
  std::atomic<int> count{0};
  Schedule schedule;
  schedule.add("nest", [&count] {
    tbb::task_group_context context{tbb::task_group_context::bound, tbb::task_group_context::fp_settings};
    tbb::parallel_for(0, 50, RoundedDown{&count}, context);
  });
  for (const int mode : {FE_TONEAREST, FE_DOWNWARD, FE_TONEAREST}) {
    std::fesetround(mode);
    schedule.run(world, executor);
    std::fesetround(FE_TONEAREST);
    CHECK(count.exchange(0) == (mode == FE_DOWNWARD ? 50 : 0));
  }
}

}  // namespace
}  // namespace test

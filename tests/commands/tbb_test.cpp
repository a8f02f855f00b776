// What holds for a game that uses oneTBB itself.
#include "support/common.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>

#include <atomic>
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

}  // namespace
}  // namespace test

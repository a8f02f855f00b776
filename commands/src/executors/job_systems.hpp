// The executors folder runs parallel loops on oneTBB, a pool of threads or a job system of the game. It uses only core.
#pragma once

#include <tock/commands/executor.hpp>

#include <cstddef>
#include <memory>

namespace tock::detail {

// Both take between two and `Executor::max_threads` threads.
[[nodiscard]] std::unique_ptr<JobSystem> make_thread_pool(std::size_t threads);
[[nodiscard]] std::unique_ptr<JobSystem> make_tbb_jobs(std::size_t threads);

/// The cores that this process may use.
[[nodiscard]] std::size_t tbb_core_count();

}  // namespace tock::detail

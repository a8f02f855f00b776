#include <tock/commands/parallel_checksum.hpp>

#include "checksum_jobs.hpp"

namespace tock {

std::uint64_t detail::run_checksum(const Engine& engine, const State* snapshot, Executor& executor) {
  Checksum checksum{engine, snapshot, executor.thread_count()};
  executor.run(checksum.job_count(), [&](std::size_t job, std::size_t thread) { checksum.run(job, thread); });
  return checksum.total();
}

Result<std::uint64_t> parallel_checksum(const World& world, Executor& executor) {
  const detail::Engine& engine = detail::Engine::of(world);
  return detail::keeper_terms(engine).transform(
      [&](std::uint64_t of_keepers) { return of_keepers + detail::run_checksum(engine, nullptr, executor); });
}

}  // namespace tock

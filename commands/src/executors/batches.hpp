#pragma once

#include <tock/commands/executor.hpp>

#include <cstddef>
#include <optional>
#include <vector>

namespace tock::detail {

[[nodiscard]] inline std::size_t thread_count_of(const Executor* executor) noexcept {
  return executor != nullptr ? executor->thread_count() : 1;
}

/// Calls `work(index, thread)` for each index below `count`. Neighbours go to one thread until they are worth its
/// while. `bytes_of(index)` tells how much memory each goes through, or is null for one that must stay on the calling
/// thread. Without an executor, all do.
template <class BytesOf, class Work>
void run_in_batches(Executor* executor, std::size_t count, const BytesOf& bytes_of, const Work& work) {
  constexpr std::size_t batch_bytes = std::size_t{128} << 10U;
  const bool has_threads = thread_count_of(executor) > 1;
  std::vector<std::size_t> shared;
  std::vector<std::size_t> starts;
  for (std::size_t index = 0, in_batch = batch_bytes; index < count; ++index) {
    const std::optional<std::size_t> bytes = has_threads ? bytes_of(index) : std::nullopt;
    if (!bytes) {
      work(index, std::size_t{0});
      continue;
    }
    if (in_batch >= batch_bytes) {
      starts.push_back(shared.size());
      in_batch = 0;
    }
    shared.push_back(index);
    in_batch += *bytes;
  }
  if (shared.empty()) return;
  starts.push_back(shared.size());
  executor->run(starts.size() - 1, [&](std::size_t batch, std::size_t thread) {
    for (std::size_t at = starts[batch]; at < starts[batch + 1]; ++at) work(shared[at], thread);
  });
}

}  // namespace tock::detail

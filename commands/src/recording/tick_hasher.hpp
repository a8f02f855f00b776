#pragma once

#include <tock/commands/executor.hpp>

#include "core_state.hpp"

#include <cstdint>
#include <vector>

namespace tock::detail {

/// Keeps one world's tick hash up to date. It hashes the chunks that were written where they are, and copies none.
class TickHasher {
 public:
  /// The world must be between ticks. The executor may be null. After an error or a throw, the hasher is of no use.
  [[nodiscard]] Result<std::uint64_t> hash(const Engine& engine, Executor* executor);

 private:
  PartTracker tracker_;
  std::uint64_t tracked_sum_ = 0;
  Image untracked_;
  std::vector<PartTracker::Scratch> scratches_;
};

}  // namespace tock::detail

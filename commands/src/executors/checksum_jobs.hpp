#pragma once

#include <tock/commands/executor.hpp>

#include "core_state.hpp"

namespace tock::detail {

/// Works out a `Checksum` on an executor's threads.
[[nodiscard]] std::uint64_t run_checksum(const Engine& engine, const State* snapshot, Executor& executor);

}  // namespace tock::detail

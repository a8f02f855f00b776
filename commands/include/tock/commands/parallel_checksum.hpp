#pragma once

#include <tock/commands/executor.hpp>
#include <tock/core/world.hpp>

#include <cstdint>

namespace tock {

/// `World::checksum`, spread over an executor's threads. So codecs are called from several at once.
[[nodiscard]] Result<std::uint64_t> parallel_checksum(const World& world, Executor& executor);

}  // namespace tock

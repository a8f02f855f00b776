#pragma once

#include <tock/commands/executor.hpp>
#include <tock/core/world.hpp>

#include <string_view>
#include <vector>

namespace tock {

/// Brings derived values up to date. It may run queries and change values, and the world's structure is locked.
/// What it returns goes into the report's warnings.
using Pass = std::vector<Error> (*)(World& world, Executor& executor);

/// Has `pass` run on the applying thread after every schedule and buffer, in the order added. Direct calls do not run
/// it. A second pass of the same name replaces the first. If it changes only one component, naming that helps
/// verification to find the cause of a difference.
[[nodiscard]] Result<void> after_apply(World& world, std::string_view name, Pass pass,
                                       const ComponentType* writes = nullptr);

}  // namespace tock

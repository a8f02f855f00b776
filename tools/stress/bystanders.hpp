#pragma once

#include <tock/tock.hpp>

#include "scenario.hpp"

namespace tock::stress {

/// Adds systems that record nothing, and fold all they see into resources: row order, change detection, events, locals
/// and random numbers. The model knows none of that, and the strict hash carries it from run to run.
void add_bystanders(const Scenario& scenario, World& world, Schedule& schedule);

/// Those in their events that wait.
[[nodiscard]] std::size_t sentinels_of_bystanders(const World& world);

/// Throws a `Finding` unless each global transform is its parent's and its own together.
void check_transforms(const World& world);

}  // namespace tock::stress

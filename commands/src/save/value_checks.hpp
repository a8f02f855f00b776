#pragma once

#include "core_engine.hpp"

#include <set>
#include <string>

// Checks of the values that a file of the world would hold. The world must be between ticks.
namespace tock::detail {

/// `undescribed_component` if a load could not make one of the values, for lack of a default constructor.
[[nodiscard]] Result<void> check_defaults(const Engine& engine);

/// Adds the paths of the fields that hold a NaN, such as `Route.points[].x`.
void find_nans(const Engine& engine, std::set<std::string>& paths);

/// Adds the names of the types that have bytes which are neither in their field list nor padding.
void find_unlisted_bytes(const Engine& engine, std::set<std::string>& names);

}  // namespace tock::detail

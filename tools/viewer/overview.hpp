#pragma once

#include <tock/commands/saved_state.hpp>

#include <optional>
#include <string>

namespace tock::view {

/// The picture's second axis. The first is x.
enum class Axis : std::uint8_t { y = 1, z = 2 };

/// The one along which the entities are spread further. Null if that cannot be told from this state.
[[nodiscard]] std::optional<Axis> wider_axis(const SavedState& state);

/// Where all the entities with a transform are, as JSON: their bounds, and with `shades` how many are in each cell of a
/// grid over those. Null if there are none.
[[nodiscard]] std::string overview_json(const SavedState& state, Axis up, bool shades);

}  // namespace tock::view

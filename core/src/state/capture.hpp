#pragma once

#include "engine.hpp"
#include "image.hpp"

#include <span>

namespace tock::detail {

/// Which parts of an image are made.
enum class Captured : std::uint8_t {
  all,
  untracked,         ///< All but those that a `PartTracker` follows.
  untracked_hashed,  ///< Of those, only the ones that hashes cover.
  types,             ///< Only the descriptions of `more_types`. The engine may be in a tick.
};

/// Makes `image` that of the engine, and reuses its memory. The engine must be between ticks. The image describes the
/// types that it holds, `more_types`, and the types that those require. `undescribed_component` leaves it unusable.
///
/// Equal states give equal images, whatever was used first and whatever local systems did.
[[nodiscard]] Result<void> capture(const Engine& engine, Image& image,
                                   std::span<const ComponentType* const> more_types = {},
                                   Captured parts = Captured::all);

}  // namespace tock::detail

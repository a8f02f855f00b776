#pragma once

#include "engine.hpp"
#include "image.hpp"

#include <span>

namespace tock::detail {

/// Makes `image` that of the engine, and reuses its memory. The engine must be between ticks. The image describes the
/// types that it holds, and `more_types`. `undescribed_component` leaves it unusable.
///
/// Equal states give equal images, whatever was used first and whatever local systems did.
[[nodiscard]] Result<void> capture(const Engine& engine, Image& image,
                                   std::span<const ComponentType* const> more_types = {});

}  // namespace tock::detail

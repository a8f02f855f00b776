#pragma once

#include "state/engine.hpp"

namespace tock::detail {

/// `Engine::step` for spawn and insert.
[[nodiscard]] Rejection write(Engine& engine, Plan& plan, Batch& batch);

/// The error of a spawn that has no id, or no cell for it.
[[nodiscard]] Error out_of_ids();

}  // namespace tock::detail

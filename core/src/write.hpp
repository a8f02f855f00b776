#pragma once

#include "engine.hpp"

namespace tock::detail {

/// `Engine::step` for spawn and insert.
[[nodiscard]] Rejection write(Engine& engine, Plan& plan, Batch& batch);

}  // namespace tock::detail

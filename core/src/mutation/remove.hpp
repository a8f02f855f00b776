#pragma once

#include "state/engine.hpp"

#include <span>

namespace tock::detail {

/// `Engine::step` for remove.
[[nodiscard]] Rejection remove(Engine& engine, Plan& plan, Batch& batch, Cause cause);

/// What removing these components does to a living entity. Null if that needs a table too many.
[[nodiscard]] const Transition* removal_from(Engine& engine, Cell cell, std::span<const Part> components);

/// Takes one entity through a removal without hooks. The destination must have a reserved row.
void remove_silently(Engine& engine, const Transition& transition, Cell cell) noexcept;

/// Removes one component from an entity whose place another is taking.
[[nodiscard]] Rejection displace(Engine& engine, Cell cell, const Component& component);

}  // namespace tock::detail

#pragma once

#include "batch.hpp"
#include "transition.hpp"

// Spawn, insert and remove. Each takes an entity through a `Transition`.
namespace tock::detail {

struct Pipeline;

// These apply the batch's next command, and the ones after it that can be committed in one block with it.
[[nodiscard]] Rejection spawn_entities(Pipeline& pipeline, Batch& batch);
/// For insert, insert-if-absent and remove.
[[nodiscard]] Rejection move_entities(Pipeline& pipeline, Batch& batch);

/// Decides the batch's next commands, as far as they take this transition, and commits them together.
[[nodiscard]] Rejection apply_block(Pipeline& pipeline, const Transition& transition, Batch& batch);

/// What removing these components does to a living entity. Null if that needs a table too many.
[[nodiscard]] const Transition* removal_from(Pipeline& pipeline, Cell cell, std::span<const Part> components);

/// Takes one entity through a removal, because its target dies, and runs no hook. The destination must have room.
void remove_without_hooks(Pipeline& pipeline, const Transition& transition, Entity& entity, Cell cell) noexcept;

/// The error of a spawn that has no id, or no cell for it.
[[nodiscard]] Error out_of_ids();

}  // namespace tock::detail

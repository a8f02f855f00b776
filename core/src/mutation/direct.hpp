#pragma once

#include "free_steps.hpp"
#include "move_steps.hpp"

// A direct call is a batch of one for `Pipeline::apply`. Setting that up costs as much as a simple command does, and is
// for nothing if the command has nothing to decide: it cannot fail, and nobody hears of it. Then these functions go
// straight to the commit. Each returns false, having changed nothing, if there is more to do.
namespace tock::detail {

/// Whether the world is idle, and neither a listener nor a local schedule has to hear of commands.
[[nodiscard]] TOCK_DETAIL_INLINE inline bool is_unobserved(const Pipeline& pipeline) noexcept {
  return !pipeline.locked() && pipeline.listeners.empty() && !pipeline.in_local_schedule;
}

/// Null unless the shape's transition from this table is known, only moves rows, and has a row to go to.
[[nodiscard]] TOCK_DETAIL_INLINE inline const Transition* ready_transition(const Pipeline& pipeline, const Shape& shape,
                                                                           TableId table) noexcept {
  const Plan* const plan = pipeline.plans.find_recent(shape);
  const Transition* const transition = plan != nullptr ? plan->known_transition(table) : nullptr;
  const bool is_ready = transition != nullptr && transition->only_moves_rows() &&
                        (transition->to->room() != 0 || transition->from == transition->to);
  return is_ready ? transition : nullptr;
}

template <class Commit>
TOCK_DETAIL_INLINE inline void commit_directly(Pipeline& pipeline, const Commit& commit) noexcept {
  ++pipeline.structure_version;
  ++pipeline.command_version;
  // A component's destructor may call back.
  pipeline.phase = Phase::applying;
  commit();
  pipeline.phase = Phase::idle;
  pipeline.tables.update_order();
}

/// `cell` is vacant and is that of the payload's id, or is none.
[[nodiscard]] TOCK_DETAIL_INLINE inline bool try_spawn(Pipeline& pipeline, const Shape& shape, std::byte* payload,
                                                       Cell cell) noexcept {
  const Transition* const transition = cell != Cell::none ? ready_transition(pipeline, shape, no_table) : nullptr;
  if (transition == nullptr) return false;
  commit_directly(pipeline, [&]() TOCK_DETAIL_INLINE {
    commit_one<true, false>(pipeline, *transition, {payload, cell}, Cause::command);
  });
  return true;
}

/// For an insert or a removal.
[[nodiscard]] TOCK_DETAIL_INLINE inline bool try_move(Pipeline& pipeline, const Shape& shape,
                                                      std::byte* payload) noexcept {
  const Cell cell = pipeline.directory.find(*reinterpret_cast<const Entity*>(payload));
  if (cell == Cell::none || shape.local) return false;
  const Transition* const transition = ready_transition(pipeline, shape, pipeline.directory.record(cell).table());
  if (transition == nullptr) return false;
  commit_directly(pipeline, [&]() TOCK_DETAIL_INLINE {
    commit_one<false, false>(pipeline, *transition, {payload, cell}, Cause::command);
  });
  return true;
}

[[nodiscard]] TOCK_DETAIL_INLINE inline bool try_despawn(Pipeline& pipeline, Entity entity) noexcept {
  if (pipeline.has_despawn_hooks || has_storage_outside_tables(pipeline.registry)) return false;
  const Cell cell = pipeline.directory.find(entity);
  if (cell == Cell::none) return false;
  commit_directly(pipeline, [&]() TOCK_DETAIL_INLINE { free_one(pipeline, cell); });
  return true;
}

}  // namespace tock::detail

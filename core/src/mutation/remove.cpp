#include "remove.hpp"

#include "move_list.hpp"

#include <algorithm>
#include <array>

namespace tock::detail {

namespace {

/// Stops before the first entity that is dead or has another origin.
void remove_rows(Engine& engine, const Transition& transition, Batch& batch, Row limit, Cause cause) noexcept {
  const Directory& directory = engine.directory;
  MoveList mover{engine, transition, batch};
  if (transition.is_plain) mover.move_many(limit);
  if (transition.is_one_sparse) mover.move_many_sparse(limit);
  while (!transition.is_plain && !transition.is_one_sparse && mover.count() < limit) {
    const Entity entity = batch.entity(mover.count());
    const Cell cell = directory.find(entity);
    if (!transition.starts_at(directory, cell)) break;
    mover.move(entity, cell);
  }
  for (const Transition::Guard& guard : transition.guards) guard.keeper->unlink(mover.cells());
  for (Row index = 0; engine.journal != nullptr && index < mover.count(); ++index) {
    engine.journal->note(
        {.kind = EntryKind::remove, .entity = batch.entity(index), .parts = transition.named, .cause = cause});
  }
}

constexpr Shape id_only{.verb = Verb::remove};

}  // namespace

Rejection remove(Engine& engine, Plan& plan, Batch& batch, Cause cause) {
  const Cell cell = engine.directory.find(batch.entity());
  if (cell == Cell::none) {
    batch.advance(1);
    return {};
  }
  const Transition* const transition = plan.transition(engine.directory, cell);
  const bool watched = transition != nullptr && transition->watched;
  const Row limit = reserve_rows(transition, watched ? 1 : std::min(batch.size(), batch_rows));
  if (limit == 0) return reject(batch, table_limit(transition));
  if (watched) {
    engine.fire(Hook::replace, transition->on_replace, cell, cause);
    engine.fire(Hook::remove, transition->on_remove, cell, cause);
  }
  remove_rows(engine, *transition, batch, limit, cause);
  return {};
}

const Transition* removal_from(Engine& engine, Cell cell, std::span<const Part> components) {
  Plan* const plan = engine.plans.removal(components);
  return plan != nullptr ? plan->transition(engine.directory, cell) : nullptr;
}

void remove_silently(Engine& engine, const Transition& transition, Cell cell) noexcept {
  Entity entity = engine.directory.entity_at(cell);
  Batch batch{id_only, &entity, 1};
  remove_rows(engine, transition, batch, 1, Cause::dead_target);
}

Rejection displace(Engine& engine, Cell cell, const Component& component) {
  const std::array parts{Part{&component.type}};
  Entity entity = engine.directory.entity_at(cell);
  Batch batch{id_only, &entity, 1};
  return remove(engine, *engine.plans.removal(parts), batch, Cause::displacement);
}

}  // namespace tock::detail

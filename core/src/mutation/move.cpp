#include "move.hpp"

#include "move_list.hpp"
#include "support/scope_exit.hpp"

#include <algorithm>

namespace tock::detail {
namespace {

/// Whether the entity is new, as a template argument.
enum class Target : std::uint8_t { spawned, living };

/// Fewer commands are quicker one at a time.
constexpr Row shortest_block = 4;

constexpr Shape removal_shape{.verb = Verb::remove};

/// One command of a batch, as keepers see it.
struct Command {
  [[nodiscard]] Keeper::Write write_for(const Transition::Guard& guard) const noexcept {
    return {entity, cell, guard.replaces, payload + guard.offset};
  }

  /// Asks each keeper in name order, and returns the first objection.
  [[nodiscard]] TOCK_DETAIL_INLINE Rejection check(const Transition& transition) const {
    for (const Transition::Guard& guard : transition.checks) {
      if (const Keeper::Verdict verdict = guard.keeper->check_write(write_for(guard)); verdict.rejected) [[unlikely]]
        return objection(verdict, *guard.component);
    }
    return {};
  }

  static Rejection objection(const Keeper::Verdict& verdict, const Component& component) {
    return rejection_of(
        {.code = verdict.code, .target = verdict.target, .component = std::string{component.type.name}});
  }

  Entity entity;
  Cell cell;
  const std::byte* payload;
};

/// Makes room for up to `wanted` entities to take a transition, and returns for how many there is room.
TOCK_DETAIL_INLINE inline Row reserve_rows(const Transition& transition, Row wanted) {
  if (transition.has_side_effects) {
    for (const Transition::SideEffect& side : transition.side_effects) {
      if (side.sparse != nullptr && side.adds()) side.sparse->reserve(wanted);
    }
  }
  return transition.from == transition.to ? wanted : transition.to->reserve(wanted);
}

/// Decides the list's next command: the keepers check it, and then it joins the list. A spawn has no cell yet.
template <Target S, Row Capacity>
TOCK_DETAIL_INLINE inline Rejection decide(Directory& directory, const Transition& transition, const Batch& batch,
                                           MoveList<Capacity>& moves, Cell cell) {
  const Row index = moves.size();
  const Entity entity = batch.entity(index);
  if constexpr (S == Target::spawned) {
    cell = directory.claim(entity);
    if (cell == Cell::none) [[unlikely]]
      return rejection_of(out_of_ids());
  }
  // A cell that was claimed for a spawn that did not happen is given back, also if a keeper throws.
  const ScopeExit give_back{[&] {
    if (S == Target::spawned && moves.size() == index) directory.unclaim(cell);
  }};
  const Command command{entity, cell, static_cast<const std::byte*>(batch.value(index, 0))};
  const bool has_keepers = transition.has_keepers;
  if (has_keepers) {
    if (Rejection rejection = command.check(transition)) return rejection;
  }
  if (transition.has_side_effects) moves.prepare(cell);
  if constexpr (S == Target::spawned) {
    moves.add_spawn(entity, cell);
  } else {
    moves.add_move(entity, cell);
  }
  if (has_keepers) {
    for (const Transition::Guard& guard : transition.checks) guard.keeper->link(command.write_for(guard));
  }
  return {};
}

/// The entity's cell, or none unless it is alive and has the transition's origin.
Cell find_at_origin(const Directory& directory, const Transition& transition, Entity entity) noexcept {
  const Cell cell = directory.find(entity);
  const bool matches = origin_of(directory.record(cell).table(), cell, transition.origin_bits) == transition.origin;
  return matches ? cell : Cell::none;
}

/// Decides further commands, until the list has `limit` or one is rejected or takes another transition.
template <Target S>
Rejection decide_more(Directory& directory, const Transition& transition, const Batch& batch,
                      MoveList<batch_rows>& moves, Row limit) {
  while (moves.size() < limit) {
    if (const Row before = moves.size(); transition.is_plain) {
      if constexpr (S == Target::spawned) {
        moves.add_neighbouring_spawns(limit);
      } else {
        moves.add_moves_from_table(limit);
      }
      if (moves.size() != before) continue;
    }
    Cell cell = Cell::none;
    if constexpr (S == Target::living) {
      cell = find_at_origin(directory, transition, batch.entity(moves.size()));
      if (cell == Cell::none) break;
    }
    if (Rejection rejection = decide<S>(directory, transition, batch, moves, cell)) return rejection;
  }
  return {};
}

Rejection reject_at_limit(Batch& batch, const Transition* transition) { return reject(batch, table_limit(transition)); }

/// Decides and commits the batch's next command, and up to `wanted` in all. It runs no hook.
template <Target S, Row Capacity>
TOCK_DETAIL_INLINE inline Rejection take_block(Pipeline& pipeline, const Transition& transition, Batch& batch,
                                               Cell cell, Row wanted, Cause cause) {
  const Row limit = reserve_rows(transition, wanted);
  if (limit == 0) [[unlikely]]
    return reject_at_limit(batch, &transition);
  Rejection rejection;
  {
    MoveList<Capacity> moves{pipeline, transition, batch};
    // The commands before a throw take effect too.
    const ScopeExit commit{[&]() TOCK_DETAIL_INLINE { moves.commit(cause); }};
    rejection = decide<S>(pipeline.directory, transition, batch, moves, cell);
    if constexpr (Capacity > 1) {
      if (!rejection) rejection = decide_more<S>(pipeline.directory, transition, batch, moves, limit);
    }
  }
  if (rejection) [[unlikely]]
    return reject(batch, std::move(rejection));
  return rejection;
}

template <Target S>
Rejection take_many(Pipeline& pipeline, const Transition& transition, Batch& batch, Cell cell) {
  Row wanted = std::min(batch.size(), pipeline.block_limit);
  // The next entity may be in another table, and a table of a few rows should not grow by hundreds.
  if (S == Target::living && transition.from != transition.to) wanted = std::min(wanted, transition.from->size());
  return take_block<S, batch_rows>(pipeline, transition, batch, cell, wanted, Cause::command);
}

Rejection displace(Pipeline& pipeline, Cell cell, const Component& component);

/// What precedes the write of the batch's next command: its check, displacements, and `replace` and `remove` hooks.
// NOLINTNEXTLINE(misc-no-recursion): a displacement is a removal, which displaces nothing.
Rejection run_pre_write_steps(Pipeline& pipeline, const Transition& transition, const Batch& batch, Cell cell,
                              Cause cause) {
  Directory& directory = pipeline.directory;
  const bool spawns = cell == Cell::none;
  const Entity entity = batch.entity();
  const Command command{entity, spawns ? directory.claim(entity) : cell,
                        static_cast<const std::byte*>(batch.value(0, 0))};
  if (command.cell == Cell::none) return rejection_of(out_of_ids());
  const ScopeExit give_back{[&] {
    if (spawns) directory.unclaim(command.cell);
  }};
  if (Rejection rejection = command.check(transition)) return rejection;

  // A displaced entity may end up in the same table, so there must be room for those too.
  const auto wanted = static_cast<Row>(1 + (transition.displaces ? transition.checks.size() : 0));
  if (reserve_rows(transition, wanted) < wanted) return rejection_of(table_limit(&transition));
  const TablePin pin{*transition.to};
  for (const Transition::Guard& guard : transition.checks) {
    if (!guard.keeper->options().displaces) continue;
    const Cell holder = guard.keeper->displaced(command.write_for(guard));
    if (holder == Cell::none) continue;
    if (Rejection rejection = displace(pipeline, holder, *guard.component)) return rejection;
  }
  pipeline.fire(Hook::replace, transition.on_replace, cell, cause);
  pipeline.fire(Hook::remove, transition.on_remove, cell, cause);
  return {};
}

/// Applies the batch's next command alone, with its displacements and hooks.
template <Target S>
// NOLINTNEXTLINE(misc-no-recursion): see `run_pre_write_steps`.
TOCK_DETAIL_INLINE inline Rejection take_one(Pipeline& pipeline, const Transition& transition, Batch& batch, Cell cell,
                                             Cause cause) {
  const bool runs_alone = transition.runs_alone;
  if (runs_alone && (transition.displaces || !transition.on_replace.empty() || !transition.on_remove.empty())) {
    if (Rejection rejection = run_pre_write_steps(pipeline, transition, batch, cell, cause))
      return reject(batch, std::move(rejection));
  }
  const Entity entity = batch.entity();
  Rejection rejection = take_block<S, 1>(pipeline, transition, batch, cell, 1, cause);
  if (runs_alone && !rejection) {
    cell = pipeline.directory.cell_for(entity);
    pipeline.fire(Hook::add, transition.on_add, cell, cause);
    pipeline.fire(Hook::insert, transition.on_insert, cell, cause);
  }
  return rejection;
}

/// Removes one component from an entity whose place another is taking.
// NOLINTNEXTLINE(misc-no-recursion): see `run_pre_write_steps`.
Rejection displace(Pipeline& pipeline, Cell cell, const Component& component) {
  Entity entity = pipeline.directory.entity_at(cell);
  Batch batch{removal_shape, &entity, 1};
  const Transition* const transition = removal_from(pipeline, cell, std::array{Part{&component.type}});
  if (transition == nullptr) return reject_at_limit(batch, nullptr);
  return take_one<Target::living>(pipeline, *transition, batch, cell, Cause::displacement);
}

/// Removing from a dead entity is ignored, and inserting is rejected.
Rejection skip_dead(Batch& batch) {
  const Shape& shape = batch.shape();
  if (shape.verb == Verb::remove) {
    batch.advance(1);
    return {};
  }
  Error error{.code = ErrorCode::stale_entity};
  if (!shape.parts.empty()) error.component = shape.parts.front().type->name;
  return reject(batch, std::move(error));
}

Rejection reject_shape(const PlanCache& plans, Batch& batch) { return reject(batch, plans.fault()); }

}  // namespace

Rejection spawn_entities(Pipeline& pipeline, Batch& batch) {
  Plan* const plan = pipeline.plans.obtain(batch.shape());
  if (plan == nullptr) [[unlikely]]
    return reject_shape(pipeline.plans, batch);
  const Transition* const transition = plan->transition(no_table, Cell::none);
  if (transition == nullptr) [[unlikely]]
    return reject_at_limit(batch, nullptr);
  if (batch.size() >= shortest_block && !transition->runs_alone)
    return take_many<Target::spawned>(pipeline, *transition, batch, Cell::none);
  return take_one<Target::spawned>(pipeline, *transition, batch, Cell::none, Cause::command);
}

Rejection move_entities(Pipeline& pipeline, Batch& batch) {
  Plan* const plan = pipeline.plans.obtain(batch.shape());
  if (plan == nullptr) [[unlikely]]
    return reject_shape(pipeline.plans, batch);
  const Directory& directory = pipeline.directory;
  const Cell cell = directory.find(batch.entity());
  if (cell == Cell::none) [[unlikely]]
    return skip_dead(batch);
  const TableId table = directory.record(cell).table();
  const Transition* const transition = plan->transition(table, cell);
  if (transition == nullptr) [[unlikely]]
    return reject_at_limit(batch, nullptr);
  if (batch.size() >= shortest_block && !transition->runs_alone && directory.locate(batch.entity(1)).table() == table)
    return take_many<Target::living>(pipeline, *transition, batch, cell);
  return take_one<Target::living>(pipeline, *transition, batch, cell, Cause::command);
}

const Transition* removal_from(Pipeline& pipeline, Cell cell, std::span<const Part> components) {
  Plan* const plan = pipeline.plans.removal(components);
  return plan != nullptr ? plan->transition(pipeline.directory.record(cell).table(), cell) : nullptr;
}

void remove_without_hooks(Pipeline& pipeline, const Transition& transition, Cell cell) noexcept {
  Entity entity = pipeline.directory.entity_at(cell);
  Batch batch{removal_shape, &entity, 1};
  MoveList<1> moves{pipeline, transition, batch};
  moves.add_move(entity, cell);
  moves.commit(Cause::dead_target);
}

Error out_of_ids() {
  return {.code = ErrorCode::limit_exceeded,
          .detail =
              "the spawner has no vacant id left. A local schedule has none, nor a CommandBuffer made inside a system "
              "or while " +
              std::to_string(buffer_streams.count) + " others exist"};
}

}  // namespace tock::detail

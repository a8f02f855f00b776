#include "write.hpp"

#include "move_list.hpp"
#include "remove.hpp"
#include "support/scope_exit.hpp"

#include <algorithm>
#include <string>

namespace tock::detail {

namespace {

/// One command of a batch, on its way through a transition.
struct Command {
  const Transition& transition;
  const Batch& batch;
  std::size_t index;
  Entity entity;
  Cell cell;

  [[nodiscard]] Keeper::Write write_for(const Transition::Guard& guard) const noexcept {
    return {entity, cell, guard.replaces, batch.value(index, guard.offset)};
  }

  /// Asks each keeper in name order. The first to object fills in `rejection`.
  [[nodiscard]] bool passes(Rejection& rejection) const {
    for (const Transition::Guard& guard : transition.guards) {
      if (const Keeper::Verdict verdict = guard.keeper->check_write(write_for(guard)); verdict.rejected) [[unlikely]] {
        rejection = objection(verdict, *guard.component);
        return false;
      }
    }
    return true;
  }

  void link() const noexcept {
    for (const Transition::Guard& guard : transition.guards) guard.keeper->link(write_for(guard));
  }

  static Rejection objection(const Keeper::Verdict& verdict, const Component& component) {
    return rejection_of(
        {.code = verdict.code, .target = verdict.target, .component = std::string{component.type.name}});
  }
};

// These two take the mover's next command, and return false if that is rejected or has another origin.

bool spawn_row(Engine& engine, const Transition& transition, const Batch& batch, MoveList& mover,
               Rejection& rejection) {
  const Entity entity = batch.entity(mover.count());
  const Command command{transition, batch, mover.count(), entity, engine.directory.claim(entity)};
  if (command.cell == Cell::none) return rejection = rejection_of(out_of_ids()), false;
  // A page that was mapped for a spawn that did not happen is given back, also if a keeper throws.
  const ScopeExit give_back{[&] {
    if (mover.count() == command.index) engine.directory.unclaim(command.cell);
  }};
  if (!command.passes(rejection)) return false;
  mover.prepare(command.cell);
  mover.spawn(entity, command.cell);
  command.link();
  return true;
}

bool insert_row(Engine& engine, const Transition& transition, const Batch& batch, MoveList& mover,
                Rejection& rejection) {
  const Entity entity = batch.entity(mover.count());
  const Command command{transition, batch, mover.count(), entity, engine.directory.find(entity)};
  if (!transition.starts_at(engine.directory, command.cell) || !command.passes(rejection)) return false;
  mover.prepare(command.cell);
  mover.move(entity, command.cell);
  command.link();
  return true;
}

template <bool Spawns>
Rejection take_rows(Engine& engine, const Transition& transition, Batch& batch, Row limit) {
  // A keeper that stops early wastes the look at the rest.
  constexpr Row most_at_once = 64;
  if (!Spawns && transition.marks) engine.cover_marks(engine.directory);
  Rejection rejection;
  MoveList mover{engine, transition, batch};
  const ScopeExit tell_journal{[&] {
    for (Row index = 0; engine.journal != nullptr && index < mover.count(); ++index)
      engine.journal->note({Spawns ? EntryKind::spawn : EntryKind::insert, batch.entity(index), transition.named,
                            batch.value(index, 0)});
  }};
  if (!Spawns && transition.is_one_sparse) {
    transition.side_effects[0].sparse->cover(static_cast<Cell>(engine.directory.cell_count() - 1));
    mover.move_many_sparse(limit);
    return rejection;
  }
  while (mover.count() < limit) {
    const Row before = mover.count();
    if (transition.is_plain) Spawns ? mover.spawn_many(limit) : mover.move_many(std::min(limit, before + most_at_once));
    if (mover.count() == before && !(Spawns ? spawn_row : insert_row)(engine, transition, batch, mover, rejection))
      break;
  }
  return rejection;
}

/// Checks and writes up to `wanted` commands, without hooks.
Rejection write_rows(Engine& engine, const Transition* transition, Batch& batch, Row wanted) {
  const Row limit = reserve_rows(transition, wanted);
  if (limit == 0) return reject(batch, table_limit(transition));
  Rejection rejection = transition->from == nullptr ? take_rows<true>(engine, *transition, batch, limit)
                                                    : take_rows<false>(engine, *transition, batch, limit);
  if (rejection) return reject(batch, std::move(*rejection));
  return rejection;
}

/// What precedes the write of the batch's next command: its check, displacements and `replace` hooks.
Rejection run_pre_write_steps(Engine& engine, const Transition& transition, const Batch& batch) {
  Directory& directory = engine.directory;
  const bool spawns = transition.from == nullptr;
  const Entity entity = batch.entity();
  const Command command{transition, batch, 0, entity, spawns ? directory.claim(entity) : directory.find(entity)};
  if (command.cell == Cell::none) return rejection_of(out_of_ids());
  const ScopeExit give_back{[&] { directory.unclaim(command.cell); }};

  const TablePin pin{*transition.to};
  Rejection rejection;
  if (!command.passes(rejection)) return rejection;
  // A displaced entity may end up in the same table, so there must be room for those too.
  const auto wanted = static_cast<Row>(1 + (transition.displaces ? transition.guards.size() : 0));
  if (reserve_rows(&transition, wanted) < wanted) return rejection_of(table_limit(&transition));

  for (const Transition::Guard& guard : transition.guards) {
    const Cell holder =
        guard.keeper->options().displaces ? guard.keeper->displaced(command.write_for(guard)) : Cell::none;
    if (holder != Cell::none) rejection = displace(engine, holder, *guard.component);
    if (rejection) return rejection;
  }
  if (!spawns) engine.fire(Hook::replace, transition.on_replace, command.cell, Cause::command);
  return rejection;
}

Rejection write_watched(Engine& engine, const Transition& transition, Batch& batch) {
  const Entity entity = batch.entity();
  if (transition.displaces || !transition.on_replace.empty()) {
    if (Rejection rejection = run_pre_write_steps(engine, transition, batch))
      return reject(batch, std::move(*rejection));
  }
  Rejection rejection = write_rows(engine, &transition, batch, 1);
  if (!rejection) {
    const Cell cell = engine.directory.find(entity);
    engine.fire(Hook::add, transition.on_add, cell, Cause::command);
    engine.fire(Hook::insert, transition.on_insert, cell, Cause::command);
  }
  return rejection;
}

/// Each hook must find the later spawns not yet alive. Their plain values can be in place before that, since nobody
/// looks past a table's last row. Returns how many it spawned.
Row spawn_between_hooks(Engine& engine, const Transition& transition, Batch& batch) {
  Table& table = *transition.to;
  const Row ahead = table.reserve(std::min(batch.size(), engine.spawns_ahead));
  for (const auto& [to, offset] : transition.written) to->take(table.size(), ahead, batch.values(offset));
  Row done = 0;
  for (; done < ahead && !engine.hooks_recorded; ++done) {
    const Entity entity = batch.entity();
    const Cell cell = engine.directory.claim(entity);
    if (cell == Cell::none) break;
    engine.directory.occupy(cell, table.add_row(entity));
    batch.advance(1);
    for (const Component* component : transition.on_add) engine.fire(Hook::add, *component, cell, Cause::command);
    for (const Component* component : transition.on_insert) engine.fire(Hook::insert, *component, cell, Cause::command);
  }
  // A hook that records ends the loop, and the copies after it were for nothing.
  engine.spawns_ahead = engine.hooks_recorded ? 1 : std::min(2 * engine.spawns_ahead, batch_rows);
  return done;
}

bool can_spawn_between_hooks(const Engine& engine, const Transition& transition, const Batch& batch) noexcept {
  return transition.from == nullptr && transition.only_copies() && !batch.shape().owns_values &&
         engine.journal == nullptr;
}

Error stale(const Shape& shape) {
  Error error{.code = ErrorCode::stale_entity};
  if (!shape.parts.empty()) error.component = shape.parts.front().type->name;
  return error;
}

}  // namespace

Error out_of_ids() {
  return {.code = ErrorCode::limit_exceeded,
          .detail =
              "the spawner has no vacant id left. A local schedule has none, nor a CommandBuffer made inside a system "
              "or while " +
              std::to_string(buffer_streams.count) + " others exist"};
}

Rejection write(Engine& engine, Plan& plan, Batch& batch) {
  Cell cell = Cell::none;
  if (batch.shape().verb != Verb::spawn) {
    cell = engine.directory.find(batch.entity());
    if (cell == Cell::none) return reject(batch, stale(batch.shape()));
  }
  const Transition* const transition = plan.transition(engine.directory, cell);
  if (transition != nullptr && (transition->watched || transition->displaces)) {
    if (can_spawn_between_hooks(engine, *transition, batch) && spawn_between_hooks(engine, *transition, batch) != 0)
      return {};
    return write_watched(engine, *transition, batch);
  }
  return write_rows(engine, transition, batch, std::min(batch.size(), batch_rows));
}

}  // namespace tock::detail

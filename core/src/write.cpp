#include "write.hpp"

#include "remove.hpp"
#include "row_mover.hpp"
#include "scope_exit.hpp"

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
      if (const Keeper::Verdict verdict = guard.keeper->check(write_for(guard)); verdict.rejected) [[unlikely]] {
        rejection = objection(verdict, *guard.component);
        return false;
      }
    }
    return true;
  }

  void link() const noexcept {
    for (const Transition::Guard& guard : transition.guards) guard.keeper->link(write_for(guard));
  }

  void tell(Journal& journal) const noexcept {
    journal.note(
        {transition.from == nullptr ? Deed::spawn : Deed::insert, entity, transition.named, batch.value(index, 0)});
  }

  static Rejection objection(const Keeper::Verdict& verdict, const Component& component) {
    return rejection_of(
        {.code = verdict.code, .target = verdict.target, .component = std::string{component.type.name}});
  }
};

Error out_of_ids() {
  return {.code = ErrorCode::limit_exceeded,
          .detail =
              "the spawner has no vacant id left. A local schedule has none, nor a CommandBuffer made inside a system "
              "or while " +
              std::to_string(buffer_streams.count) + " others exist"};
}

Rejection spawn_rows(Engine& engine, const Transition& transition, Batch& batch, Row limit) {
  Directory& directory = engine.directory;
  Rejection rejection;
  Journal* const journal = engine.journal;
  RowMover mover{engine, transition, batch};
  // A page that was mapped for a spawn that did not happen is given back, also if a keeper throws.
  Cell claimed = Cell::none;
  const ScopeExit give_back{[&] {
    if (claimed != Cell::none) directory.unclaim(claimed);
  }};
  for (Row index = 0; index < limit; ++index) {
    const Entity entity = batch.entity(index);
    claimed = directory.claim(entity);
    if (claimed == Cell::none) [[unlikely]] {
      rejection = rejection_of(out_of_ids());
      break;
    }
    const Command command{transition, batch, index, entity, claimed};
    if (!command.passes(rejection)) break;
    mover.prepare(claimed);
    mover.spawn(entity, claimed);
    claimed = Cell::none;
    command.link();
    if (journal != nullptr) command.tell(*journal);
  }
  return rejection;
}

/// Stops before the first entity that is dead or has another origin.
Rejection insert_rows(Engine& engine, const Transition& transition, Batch& batch, Row limit) {
  const Directory& directory = engine.directory;
  Rejection rejection;
  Journal* const journal = engine.journal;
  RowMover mover{engine, transition, batch};
  for (Row index = 0; index < limit; ++index) {
    const Entity entity = batch.entity(index);
    const Command command{transition, batch, index, entity, directory.find(entity)};
    if (!transition.starts_at(directory, command.cell) || !command.passes(rejection)) break;
    mover.prepare(command.cell);
    mover.move(entity, command.cell);
    command.link();
    if (journal != nullptr) command.tell(*journal);
  }
  return rejection;
}

/// Checks and writes up to `wanted` commands, without hooks.
Rejection write_rows(Engine& engine, const Transition* transition, Batch& batch, Row wanted) {
  const Row limit = reserve_rows(transition, wanted);
  if (limit == 0) return reject(batch, table_limit(transition));
  Rejection rejection = (transition->from == nullptr ? spawn_rows : insert_rows)(engine, *transition, batch, limit);
  if (rejection) return reject(batch, std::move(*rejection));
  return rejection;
}

/// What precedes the write of the batch's next command: its check, displacements and `replace` hooks.
Rejection clear_the_way(Engine& engine, const Transition& transition, const Batch& batch) {
  Directory& directory = engine.directory;
  const bool spawns = transition.from == nullptr;
  const Entity entity = batch.entity();
  const Command command{transition, batch, 0, entity, spawns ? directory.claim(entity) : directory.find(entity)};
  if (command.cell == Cell::none) return rejection_of(out_of_ids());
  const ScopeExit give_back{[&] { directory.unclaim(command.cell); }};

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
    if (Rejection rejection = clear_the_way(engine, transition, batch)) return reject(batch, std::move(*rejection));
  }
  Rejection rejection = write_rows(engine, &transition, batch, 1);
  if (!rejection) {
    const Cell cell = engine.directory.find(entity);
    engine.fire(Hook::add, transition.on_add, cell, Cause::command);
    engine.fire(Hook::insert, transition.on_insert, cell, Cause::command);
  }
  return rejection;
}

Error stale(const Shape& shape) {
  Error error{.code = ErrorCode::stale_entity};
  if (!shape.parts.empty()) error.component = shape.parts.front().type->name;
  return error;
}

}  // namespace

Rejection write(Engine& engine, Plan& plan, Batch& batch) {
  Cell cell = Cell::none;
  if (batch.shape().verb != Verb::spawn) {
    cell = engine.directory.find(batch.entity());
    if (cell == Cell::none) return reject(batch, stale(batch.shape()));
  }
  const Transition* const transition = plan.transition(engine.directory, cell, engine.tables);
  if (transition != nullptr && (transition->watched || transition->displaces)) {
    return write_watched(engine, *transition, batch);
  }
  return write_rows(engine, transition, batch, std::min(batch.size(), batch_rows));
}

}  // namespace tock::detail

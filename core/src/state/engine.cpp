#include "engine.hpp"

#include "mutation/remove.hpp"
#include "mutation/write.hpp"
#include "support/first_failure.hpp"

#include <algorithm>

namespace tock::detail {

namespace {

const ComponentType* first_game_type(const Shape& shape) noexcept {
  const auto found = std::ranges::find_if(shape.parts, [](const Part& part) { return !part.type->local; });
  return found != shape.parts.end() ? found->type : nullptr;
}

Rejection operate(Engine& engine, Batch& batch) {
  const Batch current = batch.split(1);
  const Shape& shape = current.shape();
  if (engine.journal != nullptr)
    engine.journal->note(
        {.kind = EntryKind::operation, .entity = current.entity(), .label = shape.parts.front().type->name});
  const PhaseScope scope{engine, Phase::operation};
  const Override nested{engine.origin.is_nested, true};
  Result<void> outcome =
      shape.operate(*engine.owner, current.entity(), current.values(shape.parts.front().offset).first);
  if (engine.journal != nullptr) engine.journal->settle_edits();
  if (outcome) return {};
  Rejection rejection = rejection_of(std::move(outcome).error());
  if (!rejection->entity) rejection->entity = current.entity();
  return rejection;
}

}  // namespace

WorldView::WorldView(Allocator& for_entities, Allocator& for_side_storage)
    : directory{for_entities},
      cells{Internals::make<Cells>(directory, for_side_storage)},
      write_marks{for_side_storage} {}

Engine::Engine(const WorldOptions& world_options)
    : AllocatorOwner{std::make_shared<WorldAllocators>(world_options.allocator)},
      WorldView{allocators->entities, allocators->side_storage},
      options{world_options} {
  seed = options.seed;
  time_step = 1.0F / 60;
}

Rejection Engine::step_alone(Batch& batch) {
  Batch one = batch.split(1);
  return step_together(one);
}

Rejection Engine::step_together(Batch& batch) {
  ++structure_version;
  if (journal != nullptr) journal->settle_edits();
  const Verb verb = batch.shape().verb;
  if (!batch.shape().local) {
    ++command_version;
    // An operation's own calls say what it changes.
    if (in_local_schedule && verb != Verb::operation) note_game_change(first_game_type(batch.shape()));
  }
  if (verb == Verb::despawn) return despawner.despawn(batch);
  if (verb == Verb::operation) return operate(*this, batch);
  Plan* const plan = plans.obtain(batch.shape());
  if (plan == nullptr) return reject(batch, plans.fault());
  return verb == Verb::remove ? remove(*this, *plan, batch, Cause::command) : write(*this, *plan, batch);
}

void Engine::warn_of_game_change(std::string_view system, const ComponentType* type) const noexcept {
  ignore_exceptions([&] {
    warnings.add({.code = ErrorCode::local_changes_game,
                  .component = type != nullptr ? std::string{type->name} : "",
                  .system = std::string{system},
                  .detail = "a local schedule changes the game's state, so this machine will differ from the others"});
  });
}

void Engine::warn_of_promises(std::span<const PendingPromise> promises, std::string_view fate) const noexcept {
  ignore_exceptions([&] {
    for (const auto& [system, type, due] : promises) {
      warnings.add({.code = ErrorCode::promise_dropped,
                    .component = type,
                    .system = system,
                    .detail = "a promise for tick " + std::to_string(due) + ' ' + std::string{fate}});
    }
  });
}

void note_write(const WorldView& world, const ComponentType& type) noexcept {
  // The schedule warns for systems with lanes, from their parameters. Warnings belong to one thread.
  if (const auto& engine = static_cast<const Engine&>(world); engine.phase != Phase::systems)
    engine.note_game_change(&type);
}

void report_hook_failure(const HookCall& call, Error error) {
  const Engine& engine = Engine::of(call.world);
  if (!error.entity) error.entity = call.entity;
  if (error.component.empty()) error.component = static_cast<const Component*>(call.touch.storage)->type.name;
  error.system = engine.origin.system;
  error.from_hook = true;
  engine.warnings.add(std::move(error));
}

void Engine::note(EntryKind kind, Entity entity, const ComponentType& type, const void* value,
                  std::span<const Entity> related) const noexcept {
  const Part part{&type};
  if (journal != nullptr) journal->note({kind, entity, {&part, 1}, value, related});
}

std::span<Component* const> Engine::components_of(Cell cell, std::vector<Component*>& merged) const {
  const std::span<Component* const> in_table = tables[directory.record(cell).table()].components();
  merged.clear();
  for (Component* component : registry.sparse()) {
    if (!component->sparse->has(cell)) continue;
    if (merged.empty()) merged.assign(in_table.begin(), in_table.end());
    merged.insert(std::ranges::upper_bound(merged, component, NameOrder{}), component);
  }
  return merged.empty() ? in_table : merged;
}

}  // namespace tock::detail

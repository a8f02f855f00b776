#include "engine.hpp"

#include "primitives/remove.hpp"
#include "primitives/write.hpp"

#include <algorithm>

namespace tock::detail {

namespace {

Rejection operate(Engine& engine, Batch& batch) {
  const Batch current = batch.split(1);
  const Shape& shape = current.shape();
  if (engine.journal != nullptr)
    engine.journal->note(
        {.deed = Deed::operation, .entity = current.entity(), .label = shape.parts.front().type->name});
  const PhaseScope scope{engine, Phase::operation};
  const Override nested{engine.provenance.is_nested, true};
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
    : EngineFoundation{std::make_shared<Foundation>(world_options.allocator)},
      WorldView{foundation->entities, foundation->side_storage},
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
  if (verb == Verb::despawn) return despawner.despawn(batch);
  if (verb == Verb::operation) return operate(*this, batch);
  Plan& plan = plans.obtain(batch.shape(), registry);
  if (plan.fault()) return reject(batch, *plan.fault());
  return verb == Verb::remove ? remove(*this, plan, batch, Cause::command) : write(*this, plan, batch);
}

void Engine::note(Deed deed, Entity entity, const ComponentType& type, const void* value,
                  std::span<const Entity> related) const noexcept {
  const Part part{&type};
  if (journal != nullptr) journal->note({deed, entity, {&part, 1}, value, related});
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

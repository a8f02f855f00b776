#include "engine.hpp"

#include "remove.hpp"
#include "write.hpp"

namespace tock::detail {

namespace {

Rejection operate(Engine& engine, Batch& batch) {
  const Batch current = batch.split(1);
  const Shape& shape = current.shape();
  const PhaseScope scope{engine, Phase::operation};
  Result<void> outcome =
      shape.operate(*engine.owner, current.entity(), current.values(shape.parts.front().offset).first);
  if (outcome) return {};
  Rejection rejection = rejection_of(std::move(outcome).error());
  if (!rejection->entity) rejection->entity = current.entity();
  return rejection;
}

}  // namespace

Rejection Engine::step(Batch& batch) {
  ++structure_version;
  const Verb verb = batch.shape().verb;
  if (verb == Verb::despawn) return despawner.despawn(batch);
  if (verb == Verb::operation) return operate(*this, batch);
  Plan& plan = plans.obtain(batch.shape(), registry);
  if (plan.fault()) return reject(batch, *plan.fault());
  return verb == Verb::remove ? remove(*this, plan, batch, Cause::command) : write(*this, plan, batch);
}

void Engine::fire(Hook event, std::span<Component* const> components, Cell cell, Cause cause) {
  for (const Component* component : components) {
    if (!component->watched(event)) continue;
    const Record record = directory.record(cell);
    const HookCall call{*owner, directory.entity_at(cell), cause,
                        component->column(record.table()) + record.row() * component->type.lifetime.size};
    for (const std::unique_ptr<HookBody>& hook : component->hooks_on(event)) hook->call(call);
  }
}

}  // namespace tock::detail

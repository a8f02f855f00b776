// The members of World that change what later commands do: definitions, requirements, hooks and keepers.
#include <tock/core/world.hpp>

#include "engine.hpp"
#include "primitives/refusals.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace tock {

using detail::Component;
using detail::Engine;
using detail::invalid;

namespace {

Error locked() {
  return {.code = ErrorCode::world_locked, .detail = "the rules cannot change during iteration, a system or a hook"};
}

/// The component whose rules are about to change.
Result<Component&> open_rules(Engine& engine, const ComponentType& type) {
  if (engine.locked()) return locked();
  if (type.kept_by != nullptr)
    return invalid(type, "a mirror has no hooks, keepers or requirements, and is never required");
  engine.plans.clear();
  return engine.registry.obtain(type);
}

Result<void> show_existing(const Engine& engine, const Component& component, Keeper& keeper) {
  for (const Cell cell : component.holders(engine.directory)) {
    const Keeper::Write write{engine.directory.entity_at(cell), cell, false,
                              component.value_of(engine.directory, cell)};
    const Keeper::Verdict verdict = keeper.check(write);
    if (verdict.rejected || (keeper.options().displaces && keeper.displaced(write) != Cell::none)) {
      return Error{.code = verdict.rejected ? verdict.code : ErrorCode::already_present,
                   .entity = write.entity,
                   .target = verdict.target,
                   .component = std::string{component.type.name},
                   .detail = "the keeper does not accept a value that exists"};
    }
    keeper.link(write);
  }
  return {};
}

Keeper* find_keeper(const detail::WorldView& world, const ComponentType& type, std::string_view kind) noexcept {
  const Component* const component = static_cast<const Engine&>(world).registry.find(type);
  if (component == nullptr) return nullptr;
  for (const std::unique_ptr<Keeper>& keeper : component->keepers) {
    if (keeper->options().kind == kind) return keeper.get();
  }
  return nullptr;
}

}  // namespace

Result<const ComponentType&> World::define(const ComponentSpec& spec, std::unique_ptr<Keeper> keeper) {
  if (engine_->locked()) return locked();
  if (keeper && !spec.immutable) {
    return Error{
        .code = ErrorCode::invalid_argument, .component = spec.name, .detail = "a keeper needs an immutable component"};
  }
  // A plan may remember another world's type, since freed, whose address the new one gets.
  engine_->plans.clear();
  return engine_->registry.define(spec, std::move(keeper));
}

Result<void> World::declare(std::span<const ComponentType* const> types) {
  if (engine_->locked()) return locked();
  for (const ComponentType* type : types) {
    const Result<Component&> known = engine_->registry.obtain(type->kept_by != nullptr ? *type->kept_by : *type);
    if (!known) return known.error();
  }
  return {};
}

Result<void> World::require(const ComponentType& type, std::span<const ComponentType* const> required,
                            const Permits& permits) {
  Result<Component&> component = open_rules(*engine_, type);
  if (!component) return std::move(component).error();

  std::vector<Component*> all = component->required;
  for (const ComponentType* each : required) {
    if (each == nullptr) return invalid(type, "a required component is a null pointer");
    Result<Component&> other = open_rules(*engine_, *each);
    if (!other) return std::move(other).error();
    if (!other->keepers.empty())
      return invalid(*each, "nothing may require a relation or another component with a keeper");
    if (!permits.may_add_remove(*each)) return detail::forbidden_to_add_remove(*each);
    if (type.local && !each->local) return invalid(*each, "a local component can require only local ones");
    if (each->lifetime.construct == nullptr) return invalid(*each, "a required component needs a default value");
    if (std::ranges::count(all, &*other) == 0) all.push_back(&*other);
  }
  for (Component* other : all) other->is_required = true;
  component->required = std::move(all);
  return {};
}

Result<void> World::add_hook(Hook event, const ComponentType& type, std::unique_ptr<detail::HookBody> hook) {
  Result<Component&> component = open_rules(*engine_, type);
  if (!component) return std::move(component).error();
  const auto index = static_cast<std::size_t>(event);
  if (index >= component->hooks.size()) return invalid(type, "no such event");
  if (component->hooks[index].emplace_back(std::move(hook))->may_record && event != Hook::add && event != Hook::insert)
    component->records_on_despawn = true;
  for (detail::Table* table : component->tables) table->note_hooks();
  engine_->has_despawn_hooks = engine_->has_despawn_hooks || component->watched_on_despawn();
  return {};
}

Result<void> World::add_keeper(const ComponentType& type, std::unique_ptr<Keeper> keeper) {
  Result<Component&> component = open_rules(*engine_, type);
  if (!component) return std::move(component).error();
  if (!keeper) return invalid(type, "the keeper is a null pointer");
  if (type.mutate_token == nullptr)
    return invalid(type, "a keeper would miss changes, since anyone may change the component in place");
  if (type.local) return invalid(type, "a local component cannot have a keeper");
  if (component->is_required) return invalid(type, "a component that another requires cannot have a keeper");
  if (Result<void> named = engine_->registry.check_kept_name(type, keeper.get()); !named) return named;
  if (Result<void> shown = show_existing(*engine_, *component, *keeper); !shown) return shown;
  engine_->registry.add_keeper(*component, std::move(keeper));
  return {};
}

Result<void> World::mark_writes(const ComponentType& type) {
  return open_rules(*engine_, type).transform([this](Component& component) {
    engine_->write_marks.assign(engine_->directory.cell_count(), WriteMark::written);
    component.marks_writes = true;
  });
}

const Keeper* Structure::keeper(const ComponentType& type, std::string_view kind) const noexcept {
  return find_keeper(view(), type, kind);
}

Keeper* World::unlocked_keeper(const ComponentType& type, std::string_view kind) noexcept {
  return engine_->structure_locked() ? nullptr : find_keeper(view(), type, kind);
}

}  // namespace tock

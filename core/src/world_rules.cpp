// The members of World that change what later commands do: definitions, requirements, hooks and keepers.
#include <tock/core/world.hpp>

#include "engine.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace tock {

using detail::Component;
using detail::Engine;

namespace {

Error locked() {
  return {.code = ErrorCode::world_locked, .detail = "the rules cannot change during iteration, a system or a hook"};
}

Error invalid(const ComponentType& type, const char* cause) {
  return {.code = ErrorCode::invalid_argument, .component = std::string{type.name}, .detail = cause};
}

/// The component whose rules are about to change.
Result<Component&> open_rules(Engine& engine, const ComponentType& type) {
  if (engine.locked()) return locked();
  if (type.kept_by != nullptr)
    return invalid(type, "a mirror has no hooks, keepers or requirements, and is never required");
  engine.plans.clear();
  return engine.registry.obtain(type);
}

}  // namespace

Result<const ComponentType&> World::define(const ComponentSpec& spec) {
  if (engine_->locked()) return locked();
  // A plan may remember another world's type, since freed, whose address the new one gets.
  engine_->plans.clear();
  return engine_->registry.define(spec);
}

Result<void> World::require(const ComponentType& type, std::span<const ComponentType* const> required) {
  Result<Component&> component = open_rules(*engine_, type);
  if (!component) return std::move(component).error();

  std::vector<Component*> all = component->required;
  for (const ComponentType* each : required) {
    if (each == nullptr) return invalid(type, "a required component is a null pointer");
    Result<Component&> other = open_rules(*engine_, *each);
    if (!other) return std::move(other).error();
    if (!other->keepers.empty())
      return invalid(*each, "nothing may require a relation or another component with a keeper");
    if (each->lifetime.construct == nullptr) return invalid(*each, "a required component needs a default value");
    if (std::ranges::count(all, &*other) == 0) all.push_back(&*other);
  }
  for (Component* other : all) other->is_required = true;
  component->required = std::move(all);
  return {};
}

Result<void> World::add_hook(Event event, const ComponentType& type, std::unique_ptr<detail::Hook> hook) {
  Result<Component&> component = open_rules(*engine_, type);
  if (!component) return std::move(component).error();
  const auto index = static_cast<std::size_t>(event);
  if (index >= component->hooks.size()) return invalid(type, "no such event");
  component->hooks[index].push_back(std::move(hook));
  for (detail::Table* table : component->tables) table->note_hooks();
  return {};
}

Result<void> World::add_keeper(const ComponentType& type, std::unique_ptr<Keeper> keeper) {
  Result<Component&> component = open_rules(*engine_, type);
  if (!component) return std::move(component).error();
  if (!keeper) return invalid(type, "the keeper is a null pointer");
  if (type.open_to_mutate) return invalid(type, "a keeper needs an immutable component, or it would miss changes");
  if (component->is_required) return invalid(type, "a component that another requires cannot have a keeper");
  if (std::ranges::any_of(component->tables, [](const detail::Table* table) { return table->size() != 0; })) {
    return invalid(type, "a keeper must be added before any entity has the component");
  }
  engine_->registry.add_keeper(*component, std::move(keeper));
  return {};
}

const Keeper* World::keeper(const ComponentType& type, std::string_view kind) const noexcept {
  const Component* const component = engine_->registry.find(type);
  if (component == nullptr) return nullptr;
  for (const std::unique_ptr<Keeper>& keeper : component->keepers) {
    if (keeper->options().kind == kind) return keeper.get();
  }
  return nullptr;
}

}  // namespace tock

#include "registry.hpp"

#include "reserve.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace tock::detail {

namespace {

std::string origin_of(std::string_view name, const ComponentType& type) {
  if (name != type.name) return "the mirror of " + std::string{type.name};
  return type.identity.module != nullptr ? std::string{type.identity.spelling} : "one defined at run time";
}

Error name_clash(std::string_view name, const ComponentType& first, const ComponentType& second) {
  return {.code = ErrorCode::name_clash,
          .component = std::string{name},
          .detail = "two types have this name: " + origin_of(name, first) + " and " + origin_of(name, second)};
}

}  // namespace

void Component::clear_resource() noexcept {
  if (std::exchange(resource, nullptr) != nullptr) resource_room->destroy_all(1);
}

void* Component::make_resource_room() {
  if (!resource_room) {
    Column room{type};
    room.reallocate(0, 1);
    resource_room.emplace(std::move(room));
  }
  return resource = resource_room->data();
}

Component* Registry::find(const ComponentType& type) const noexcept {
  const Storage& storage = view_->types.find(type);
  if (&storage == &view_->types.absent()) return nullptr;
  // The type table hands out as const what this class owns.
  return const_cast<Component*>(static_cast<const Component*>(&storage));
}

Result<void> Registry::check_usable(const ComponentType& type) const {
  if (type.identity.module == nullptr) {
    return Error{.code = ErrorCode::wrong_world,
                 .component = std::string{type.name},
                 .detail = "the component was defined in another world"};
  }
  return type.value != nullptr ? check_name(type.name, type) : Result<void>{};
}

Result<void> Registry::check_name(std::string_view name, const ComponentType& type) const {
  const auto holder = stable_names_.find(name);
  if (holder == stable_names_.end() || holder->second == &type) return {};
  return name_clash(name, *holder->second, type);
}

Result<void> Registry::check_kept_name(const ComponentType& type, const Keeper* keeper) const {
  if (keeper == nullptr || keeper->options().kept_name.empty()) return {};
  if (keeper->options().kept_name == type.name) return name_clash(type.name, type, type);
  return check_name(keeper->options().kept_name, type);
}

Result<Component&> Registry::obtain(const ComponentType& type) {
  if (Component* const known = find(type)) return *known;
  std::unique_ptr<Keeper> keeper = type.make_keeper != nullptr ? type.make_keeper(Cells{view_->directory}) : nullptr;
  Result<void> usable = check_usable(type).and_then([&] { return check_kept_name(type, keeper.get()); });
  if (!usable) return std::move(usable).error();
  return add(type, std::move(keeper));
}

Result<const ComponentType&> Registry::define(const ComponentSpec& spec, std::unique_ptr<Keeper> keeper) {
  Result<std::unique_ptr<RuntimeType>> made = RuntimeType::make(spec);
  if (!made) return std::move(made).error();
  const ComponentType& type = (*made)->type();
  Result<void> usable = check_name(type.name, type).and_then([&] { return check_kept_name(type, keeper.get()); });
  if (!usable) return std::move(usable).error();
  runtime_types_->push_back(std::move(*made));
  return add(type, std::move(keeper)).type;
}

Component& Registry::add(const ComponentType& type, std::unique_ptr<Keeper> keeper) {
  Component& component = *components_.emplace_back(std::make_unique<Component>(type));
  if (type.value != nullptr) stable_names_.emplace(type.name, &type);
  if (keeper) add_keeper(component, std::move(keeper));
  view_->types.add(type, component);
  return component;
}

void Registry::add_keeper(Component& component, std::unique_ptr<Keeper> keeper) {
  reserve_for(keepers_, keepers_.size() + 1);
  Keeper* const added = component.keepers.emplace_back(std::move(keeper)).get();
  component.keeper = component.keepers.front().get();
  if (!added->options().kept_name.empty() && component.type.value != nullptr)
    stable_names_.emplace(added->options().kept_name, &component.type);
  keepers_.insert(std::ranges::upper_bound(keepers_, &component, NameOrder{}, &KeptComponent::component),
                  {&component, added});
}

}  // namespace tock::detail

#include "registry.hpp"

#include "reserve.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace tock::detail {

namespace {

std::string origin_of(const ComponentType& type) {
  return type.identity.module != nullptr ? std::string{type.identity.spelling} : "one defined at run time";
}

Error name_clash(const ComponentType& first, const ComponentType& second) {
  return {.code = ErrorCode::name_clash,
          .component = std::string{first.name},
          .detail = "two types have this name: " + origin_of(first) + " and " + origin_of(second)};
}

}  // namespace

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
  if (type.value == nullptr) return {};
  const auto holder = stable_names_.find(type.name);
  if (holder == stable_names_.end() || holder->second == &type) return {};
  return name_clash(*holder->second, type);
}

Result<Component&> Registry::obtain(const ComponentType& type) {
  if (Component* const known = find(type)) return *known;
  if (Result<void> usable = check_usable(type); !usable) return std::move(usable).error();
  return add(type);
}

Result<const ComponentType&> Registry::define(const ComponentSpec& spec) {
  Result<std::unique_ptr<RuntimeType>> made = RuntimeType::make(spec);
  if (!made) return std::move(made).error();
  const ComponentType& type = (*made)->type();
  if (const auto holder = stable_names_.find(type.name); holder != stable_names_.end()) {
    return name_clash(*holder->second, type);
  }
  runtime_types_->push_back(std::move(*made));
  return add(type).type;
}

Component& Registry::add(const ComponentType& type) {
  std::unique_ptr<Keeper> keeper = type.make_keeper != nullptr ? type.make_keeper(Cells{view_->directory}) : nullptr;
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
  keepers_.insert(std::ranges::upper_bound(keepers_, &component, NameOrder{}, &KeptComponent::component),
                  {&component, added});
}

}  // namespace tock::detail

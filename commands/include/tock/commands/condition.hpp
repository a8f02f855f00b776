#pragma once

#include <tock/core/component.hpp>
#include <tock/core/entity.hpp>

namespace tock {

/// What `Commands::only_if` asks of an entity when apply reaches it. Plain data.
struct Condition {
  Entity entity;
  const ComponentType* component = nullptr;  ///< Null to ask only that the entity is alive.
  bool present = true;                       ///< Whether it must have the component, or lack it.
};

/// It is alive.
[[nodiscard]] constexpr Condition alive(Entity entity) noexcept { return {entity}; }

/// It is alive and has `T`.
template <class T>
[[nodiscard]] constexpr Condition has(Entity entity) noexcept {
  return {entity, &type_of<T>, true};
}

/// It is alive and lacks `T`.
template <class T>
[[nodiscard]] constexpr Condition lacks(Entity entity) noexcept {
  return {entity, &type_of<T>, false};
}

}  // namespace tock

#pragma once

#include <tock/core/component.hpp>
#include <tock/core/detail/world_view.hpp>
#include <tock/core/entity.hpp>

#include <concepts>
#include <type_traits>

namespace tock {

/// An entity, or its cell where that is known, which is quicker.
template <class T>
concept EntityOrCell = std::same_as<T, Entity> || std::same_as<T, Cell>;

/// Finds one component of any entity. Take it as a system's parameter, or get it from `World::lookup`.
/// `Lookup<const T>` reads and `Lookup<T>` also writes.
///
/// It and the pointers it returns hold until the world's structure changes. Several threads may share it, as long as
/// none writes a value that another uses.
template <class T>
class Lookup {
  using Component = std::remove_const_t<T>;
  static_assert(std::is_const_v<T> || !Immutable<Component>,
                "tock: this is immutable, so it cannot be changed in place. Take it as const");

 public:
  explicit Lookup(const detail::WorldView& world) noexcept
      : world_{&world}, storage_{&world.types.holder_of(type_of<Component>)} {}

  /// Null if the entity is dead or lacks the component.
  [[nodiscard]] const Component* find(EntityOrCell auto entity) const noexcept { return locate(entity); }
  [[nodiscard]] bool contains(Entity entity) const noexcept { return find(entity) != nullptr; }

  /// Like `find`, for changing the value.
  template <IsToken... Tokens>
  [[nodiscard]] Component* edit(EntityOrCell auto entity, Tokens... /*tokens*/) const noexcept {
    static_assert(!std::is_const_v<T>, "tock: a Lookup<const T> only reads");
    static_assert(detail::check_mutate<Component, Tokens...>());
    return locate(entity);
  }

  /// Like `edit`, and change detection does not see it.
  template <IsToken... Tokens>
  [[nodiscard]] Component* edit_unseen(EntityOrCell auto entity, Tokens... /*tokens*/) const noexcept {
    static_assert(!std::is_const_v<T>, "tock: a Lookup<const T> only reads");
    static_assert(detail::check_unseen<Component, Tokens...>());
    return locate(entity);
  }

 private:
  [[nodiscard]] Component* locate(EntityOrCell auto entity) const noexcept {
    return world_->find<Component>(*storage_, entity);
  }

  const detail::WorldView* world_;
  const detail::Storage* storage_;
};

}  // namespace tock

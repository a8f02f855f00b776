#pragma once

#include <tock/core/component.hpp>
#include <tock/core/detail/world_view.hpp>
#include <tock/core/entity.hpp>

#include <type_traits>

namespace tock {

/// Finds one component of any entity. Take it as a system's parameter, or get it from `World::lookup`.
/// `Lookup<const T>` reads and `Lookup<T>` also writes.
///
/// It and the pointers it returns hold until the world's structure changes. Several threads may share it, as long as
/// none writes a value that another uses.
template <class T>
class Lookup {
  using Component = std::remove_const_t<T>;

 public:
  explicit Lookup(const detail::WorldView& world) noexcept
      : directory_{&world.directory}, storage_{&world.types.holder_of(type_of<Component>)} {
    if constexpr (!std::is_const_v<T>) detail::check_mutable<T>();
  }

  /// Null if the entity is dead or lacks the component.
  [[nodiscard]] T* find(Entity entity) const noexcept {
    if constexpr (detail::Kept<Component>) {
      return find(directory_->find(entity));
    } else {
      return storage_->value<Component>(directory_->locate(entity));
    }
  }

  /// The same for an entity whose cell is known, which is quicker.
  [[nodiscard]] T* find(Cell cell) const noexcept {
    if constexpr (detail::Kept<Component>) {
      return static_cast<T*>(storage_->kept_value(cell));
    } else {
      return storage_->value<Component>(directory_->record(cell));
    }
  }

  [[nodiscard]] bool contains(Entity entity) const noexcept { return find(entity) != nullptr; }

 private:
  const detail::Directory* directory_;
  const detail::Storage* storage_;
};

}  // namespace tock

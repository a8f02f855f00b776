#pragma once

#include <tock/core/component_type.hpp>
#include <tock/core/describe.hpp>
#include <tock/core/detail/type_name.hpp>

#include <new>
#include <type_traits>
#include <utility>

namespace tock {

/// Lets a library give a component, or a family of them, more than plain storage. Every member is optional:
///
/// - `static std::unique_ptr<Keeper> make_keeper(Cells)` gives it a keeper in each world.
/// - `using kept_by = Other;` says that `Other`'s keeper holds its values. It can then only be read.
/// - `static constexpr bool immutable = true;` says that only an insert changes it.
/// - `static constexpr std::string_view name` is the name of a kept component.
template <class T>
struct ComponentTraits {};

namespace detail {

template <class T>
concept Kept = requires { typename ComponentTraits<T>::kept_by; };

template <class T>
concept HasKeeper = requires { &ComponentTraits<T>::make_keeper; };

template <class T>
concept Immutable = Kept<T> || requires { requires ComponentTraits<T>::immutable; };

/// All rows share one value of a tag, at this alignment.
inline constexpr std::size_t tag_alignment = 64;

template <class T>
concept IsTag = std::is_empty_v<T> && std::is_trivially_copyable_v<T> && alignof(T) <= tag_alignment;

template <class T>
void construct_value(const ComponentType&, void* at) noexcept {
  if constexpr (!IsTag<T>) ::new (at) T();
}

template <class T>
void destroy_value(const ComponentType&, void* at) noexcept {
  static_cast<T*>(at)->~T();
}

template <class T>
void relocate_value(const ComponentType& type, void* to, void* from) noexcept {
  ::new (to) T(std::move(*static_cast<T*>(from)));
  destroy_value<T>(type, from);
}

template <class T>
constexpr Lifetime lifetime_of() {
  static_assert(std::is_move_constructible_v<T>, "tock: a component must be move-constructible");
  Lifetime lifetime{IsTag<T> ? 0 : sizeof(T), alignof(T)};
  if constexpr (std::is_default_constructible_v<T>) lifetime.construct = &construct_value<T>;
  if constexpr (!std::is_trivially_copyable_v<T>) {
    lifetime.relocate = &relocate_value<T>;
    lifetime.destroy = &destroy_value<T>;
  }
  return lifetime;
}

template <class T>
constexpr ComponentType make_component_type();

}  // namespace detail

/// The descriptor of a C++ type, for the type-erased interface. Any struct that can be moved is a component. Its move
/// constructor, default constructor and destructor must not throw: the program ends if they do.
template <class T>
inline constexpr ComponentType type_of = detail::make_component_type<T>();

namespace detail {

template <class T>
constexpr ComponentType make_component_type() {
  static_assert(std::is_class_v<T> && std::is_same_v<T, std::remove_cv_t<T>>,
                "tock: a component must be a struct or a class, named without const, & or *");
  static_assert(!std::is_same_v<T, Entity>, "tock: an Entity is not a component. Wrap it in a struct");
  using Traits = ComponentTraits<T>;
  ComponentType type{.name = type_name<T>(), .open_to_mutate = !Immutable<T>, .open_to_add_remove = !Kept<T>};
  if constexpr (Kept<T>) {
    type.kept_by = &type_of<typename Traits::kept_by>;
    if constexpr (requires { Traits::name; }) type.name = Traits::name;
  } else {
    type.lifetime = lifetime_of<T>();
  }
  if constexpr (Described<T>) {
    type.name = description_of<T>.name;
    type.value = &value_type_of<T>;
  }
  if constexpr (HasKeeper<T>) type.make_keeper = &Traits::make_keeper;
  type.identity = {name_hash(type.name), type_name<T>(), &this_module};
  return type;
}

template <class T>
constexpr void check_mutable() {
  static_assert(!Immutable<T>, "tock: this component cannot be changed in place. Take it as const");
}

}  // namespace detail
}  // namespace tock

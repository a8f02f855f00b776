#pragma once

#include <tock/core/component_type.hpp>
#include <tock/core/describe.hpp>
#include <tock/core/detail/type_name.hpp>
#include <tock/core/traits.hpp>

#include <new>
#include <type_traits>
#include <utility>

namespace tock {

/// Whether `T` has a stable name, from `TOCK_COMPONENT` or its like.
template <class T>
concept Named = detail::Described<T>;

namespace detail {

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
void copy_value(const ComponentType&, void* to, const void* from) {
  if constexpr (!IsTag<T>) ::new (to) T(*static_cast<const T*>(from));
}

/// A struct that holds a vector of `unique_ptr` claims to be copyable, and fails to compile when taken at its word. So
/// the claim is believed only where the fields are known.
template <class T>
constexpr bool is_surely_copyable() {
  if constexpr (Described<T>) {
    if (description_of<T>.mark == Mark::none) return std::is_copy_constructible_v<T>;
  } else if constexpr (is_reflected<T>) {
    return std::is_copy_constructible_v<T>;
  }
  return std::is_trivially_copy_constructible_v<T>;
}

template <class T>
constexpr Lifetime lifetime_of() {
  static_assert(std::is_move_constructible_v<T>, "tock: a component must be move-constructible");
  Lifetime lifetime{IsTag<T> ? 0 : sizeof(T), alignof(T)};
  if constexpr (std::is_default_constructible_v<T>) lifetime.construct = &construct_value<T>;
  if constexpr (copyable<T>(is_surely_copyable<T>())) lifetime.copy = &copy_value<T>;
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
inline constexpr bool is_token_or_void = IsToken<T> || std::is_void_v<T>;

template <class T>
constexpr ComponentType make_component_type() {
  static_assert(std::is_class_v<T> && std::is_same_v<T, std::remove_cv_t<T>>,
                "tock: a component must be a struct or a class, named without const, & or *");
  static_assert(!std::is_same_v<T, Entity>, "tock: an Entity is not a component. Wrap it in a struct");
  static_assert(!hides_a_token<T>(), "tock: a component's tokens must be public");
  using Traits = KeeperTraits<T>;
  ComponentType type{.name = type_name<T>(),

                     .hides_entity = HidesEntity<T>,
                     .sparse = Sparse<T>,
                     .opaque = Marked<T, Mark::opaque>,
                     .local = Marked<T, Mark::local>};
  static_assert(!(HasKeeper<T> && Marked<T, Mark::local>), "tock: a relation cannot be local");
  static_assert(!(HidesEntity<T> && Sparse<T>), "tock: a component that hides its entity cannot be sparse");
  static_assert(
      is_token_or_void<MutateToken<T>> && is_token_or_void<AddRemoveToken<T>> && is_token_or_void<UnseenToken<T>>,
      "tock: a component's tokens must be of the form tock::Token<Owner>");
  if constexpr (Kept<T>) {
    type.kept_by = &type_of<typename Traits::kept_by>;
    // Clang would instantiate a plain type_of<Nobody> before this function is defined.
    type.mutate_token = type.add_remove_token = &type_of<std::enable_if_t<Kept<T>, Nobody>>;
  } else if constexpr (!IsToken<T>) {
    type.lifetime = lifetime_of<T>();
    if constexpr (IsToken<MutateToken<T>>) type.mutate_token = &type_of<MutateToken<T>>;
    if constexpr (IsToken<AddRemoveToken<T>>) type.add_remove_token = &type_of<AddRemoveToken<T>>;
  }
  if constexpr (requires { Traits::name; }) type.name = Traits::name;
  if constexpr (requires { typename Traits::fields_of; }) type.value = &value_type_of<typename Traits::fields_of>;
  if constexpr (Described<T>) {
    type.name = description_of<T>.name;
    type.value = &value_type_of<T>;
  }
  if constexpr (Marked<T, Mark::opaque> && requires { Traits::shown_if_opaque; }) type.value = &Traits::shown_if_opaque;
  if constexpr (HasKeeper<T>) type.make_keeper = &Traits::make_keeper;
  type.identity = {name_hash(type.name), type_name<T>(), &this_module};
  return type;
}

/// The descriptor of a system's local, which may also be a number or a container.
template <class T>
inline constexpr ComponentType value_descriptor = [] {
  ComponentType type{.name = type_name<T>(),
                     .opaque = Marked<T, Mark::opaque>,
                     .local = Marked<T, Mark::local>,
                     .lifetime = lifetime_of<T>()};
  if constexpr (Described<T>) type.name = description_of<T>.name;
  if constexpr (is_reflected<T>) type.value = &value_type_of<T>;
  type.identity = {name_hash(type.name), type_name<T>(), &this_module};
  return type;
}();

}  // namespace detail
}  // namespace tock

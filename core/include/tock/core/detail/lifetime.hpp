#pragma once

#include <tock/core/component_type.hpp>
#include <tock/core/detail/read_traits.hpp>

#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>

namespace tock::detail {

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

}  // namespace tock::detail

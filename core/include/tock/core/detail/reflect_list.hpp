#pragma once

#include <tock/core/detail/value_type_of.hpp>

#include <array>
#include <cstddef>
#include <optional>
#include <type_traits>
#include <vector>

// The layouts of arrays, vectors and optionals.
namespace tock::detail {

template <class T, std::size_t Count>
constexpr ValueType reflect_sequence(Tag<T[Count]>) {  // NOLINT(modernize-avoid-c-arrays)
  return {.kind = Kind::array, .size = sizeof(T) * Count, .element = &value_type_of<T>, .count = Count};
}

template <class T, std::size_t Count>
constexpr ValueType reflect_sequence(Tag<std::array<T, Count>>) {
  return {.kind = Kind::array, .size = sizeof(std::array<T, Count>), .element = &value_type_of<T>, .count = Count};
}

template <class List>
Elements elements_of(const void* value) noexcept {
  const List& list = *static_cast<const List*>(value);
  if constexpr (requires { list.has_value(); }) {
    return list ? Elements{&*list, 1} : Elements{};
  } else {
    return {list.data(), list.size()};
  }
}

template <class List>
std::size_t capacity_of([[maybe_unused]] const void* value) noexcept {
  if constexpr (requires(const List& list) { list.has_value(); }) {
    return 1;
  } else {
    return static_cast<const List*>(value)->capacity();
  }
}

template <class List>
void assign_list(void* to, const void* from) {
  const List& source = *static_cast<const List*>(from);
  if constexpr (requires { source.has_value(); }) {
    *static_cast<List*>(to) = source;
  } else {
    static_cast<List*>(to)->assign(source.begin(), source.end());
  }
}

template <class List>
bool refill_list(void* value, std::size_t count) {
  using Element = typename List::value_type;
  List& list = *static_cast<List*>(value);
  if constexpr (requires { list.has_value(); }) {
    // An `emplace` right after a `reset` draws a false warning from GCC 14.
    if constexpr (std::is_default_constructible_v<Element>) {
      if (count == 1) {
        list.emplace();
        return true;
      }
    }
    list.reset();
  } else {
    list.clear();
    if constexpr (std::is_default_constructible_v<Element>) list.resize(count);
  }
  return elements_of<List>(value).count == count;
}

template <class List>
constexpr ValueType reflect_list() {
  using Element = typename List::value_type;
  ValueType type{.kind = Kind::list,
                 .size = sizeof(List),
                 .element = &value_type_of<std::remove_cv_t<Element>>,
                 .elements_of = &elements_of<List>,
                 .refill = &refill_list<List>,
                 .form = std::is_same_v<List, std::optional<Element>> ? Form::optional : Form::plain,
                 .has_default = std::is_default_constructible_v<Element>,
                 .capacity_of = &capacity_of<List>};
  if constexpr (std::is_trivially_copyable_v<Element> && std::is_trivially_copy_constructible_v<Element> &&
                std::is_trivially_copy_assignable_v<Element> && std::is_move_constructible_v<Element> &&
                std::is_move_assignable_v<Element>)
    type.assign_list = &assign_list<List>;
  return type;
}

template <class T, class Allocator>
constexpr ValueType reflect_sequence(Tag<std::vector<T, Allocator>>) {
  static_assert(!std::is_same_v<T, bool>, "tock: std::vector<bool> cannot be a field. Use std::vector<std::uint8_t>");
  return reflect_list<std::vector<T, Allocator>>();
}

template <class T>
constexpr ValueType reflect_sequence(Tag<std::optional<T>>) {
  return reflect_list<std::optional<T>>();
}

}  // namespace tock::detail

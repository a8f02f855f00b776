#pragma once

#include <tock/core/component.hpp>
#include <tock/core/detail/meta.hpp>
#include <tock/core/entity.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <utility>

namespace tock::detail {

enum class Verb : std::uint8_t { spawn, insert, remove, despawn };

/// One component that a command names, and where its value is in the command's payload.
struct Part {
  const ComponentType* type = nullptr;
  std::size_t offset = 0;  ///< Zero if there is no value.
};

/// What like commands have in common. Each one's payload is its entity, then the values of a spawn or insert.
struct Shape {
  Verb verb = Verb::despawn;
  bool transient = false;    ///< Made at run time, so its address is no identity.
  bool unchecked = false;    ///< From the type-erased interface, so no compiler checked its rights.
  bool owns_values = false;  ///< Whether a payload that is not applied needs destructors.
  std::size_t size = sizeof(Entity);
  std::size_t alignment = alignof(Entity);
  std::span<const Part> parts{};
};

constexpr std::size_t align_up(std::size_t value, std::size_t alignment) noexcept {
  return (value + alignment - 1) & ~(alignment - 1);
}

constexpr bool has_values(Verb verb) noexcept { return verb == Verb::spawn || verb == Verb::insert; }

/// The parts with their offsets assigned.
template <class Parts>
constexpr Parts placed(Verb verb, Parts parts) noexcept {
  std::size_t end = sizeof(Entity);
  for (Part& part : parts) {
    const Lifetime& lifetime = part.type->lifetime;
    if (!has_values(verb) || lifetime.size == 0) continue;
    part.offset = align_up(end, lifetime.alignment);
    end = part.offset + lifetime.size;
  }
  return parts;
}

constexpr Shape shape_of(Verb verb, std::span<const Part> placed_parts, bool any_destructor) noexcept {
  Shape shape{.verb = verb, .owns_values = has_values(verb) && any_destructor, .parts = placed_parts};
  for (const Part& part : placed_parts) {
    if (part.offset == 0) continue;
    shape.size = part.offset + part.type->lifetime.size;
    if (part.type->lifetime.alignment > shape.alignment) shape.alignment = part.type->lifetime.alignment;
  }
  shape.size = align_up(shape.size, shape.alignment);
  return shape;
}

template <Verb V, class... Components>
struct TypedShape {
  static_assert(distinct<Components...>, "tock: a command names each component once");
  static_assert(!(Kept<Components> || ...),
                "tock: a mirror such as Children cannot be inserted or removed. Change the relation instead");

  static constexpr auto parts = placed(V, std::array<Part, sizeof...(Components)>{Part{&type_of<Components>}...});
  static constexpr Shape shape = shape_of(V, parts, !(std::is_trivially_copyable_v<Components> && ...));

  /// Fills a payload, moving from `values`.
  static void write(std::byte* payload, Entity entity, Components&... values) noexcept {
    ::new (payload) Entity(entity);
    [[maybe_unused]] std::size_t index = 0;
    (write_value(payload + parts[index++].offset, values), ...);
  }

 private:
  template <class T>
  static void write_value(std::byte* at, T& value) noexcept {
    if constexpr (!IsTag<T>) ::new (at) T(std::move(value));
  }
};

inline constexpr Shape despawn_shape{};

}  // namespace tock::detail

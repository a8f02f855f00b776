#pragma once

#include <tock/core/component.hpp>
#include <tock/core/detail/meta.hpp>
#include <tock/core/entity.hpp>
#include <tock/core/operation.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <tuple>
#include <utility>

namespace tock::detail {

enum class Verb : std::uint8_t {
  spawn,
  insert,
  insert_if_absent,
  remove,
  despawn,
  operation,
  // These mark out a conditional group, and never reach the engine.
  open_group,
  condition,
  close_group,
};

/// One component that a command names, and where its value is in the command's payload.
struct Part {
  const ComponentType* type = nullptr;
  std::size_t offset = 0;  ///< Zero if there is no value.
};

/// What like commands have in common. Each one's payload is its entity, then its values, if it has any.
struct Shape {
  Verb verb = Verb::despawn;
  bool transient = false;         ///< Made at run time, so its address is no identity.
  bool forbidden = false;         ///< Whether it lacks the token for its one component, and is to be rejected.
  bool owns_values = false;       ///< Whether a payload that is not applied needs destructors.
  bool local = false;             ///< Whether it changes only what is one machine's own, and so nothing of the game.
  std::uint64_t fingerprint = 0;  ///< Of the verb and the types.
  std::size_t size = sizeof(Entity);
  std::size_t alignment = alignof(Entity);
  std::span<const Part> parts{};
  Result<void> (*operate)(World& world, Entity subject, void* operation) = nullptr;
};

constexpr std::size_t align_up(std::size_t value, std::size_t alignment) noexcept {
  return (value + alignment - 1) & ~(alignment - 1);
}

constexpr bool has_values(Verb verb) noexcept { return verb != Verb::remove && verb != Verb::despawn; }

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
  shape.local = verb != Verb::spawn && verb != Verb::despawn;
  shape.fingerprint = static_cast<std::uint64_t>(verb);
  for (const Part& part : placed_parts) {
    shape.local = shape.local && part.type->local;
    shape.fingerprint = fingerprint_with(shape.fingerprint, part.type->identity.fingerprint);
    if (part.offset == 0) continue;
    shape.size = part.offset + part.type->lifetime.size;
    if (part.type->lifetime.alignment > shape.alignment) shape.alignment = part.type->lifetime.alignment;
  }
  shape.size = align_up(shape.size, shape.alignment);
  return shape;
}

template <class... Arguments>
constexpr auto parts_among() {
  std::array<Part, (std::size_t{0} + ... + (IsToken<Arguments> ? 0U : 1U))> parts{};
  [[maybe_unused]] std::size_t next = 0;
  ((IsToken<Arguments> ? void() : void(parts[next++].type = &type_of<Arguments>)), ...);
  return parts;
}

template <class T>
void move_into(std::byte* at, T& value) noexcept {
  if constexpr (!IsTag<T>) ::new (at) T(std::move(value));
}

using MoveErased = void (*)(std::byte* at, void* value) noexcept;

template <class T>
void move_erased(std::byte* at, void* value) noexcept {
  move_into(at, *static_cast<T*>(value));
}

/// `Arguments` are a command's components, and the tokens that it was shown.
template <Verb V, class... Arguments>
struct TypedShape {
  static_assert(((IsToken<Arguments> || occurrences<Arguments, Arguments...> == 1) && ...),
                "tock: a command can name each component only once");
  static_assert((check_add_remove<Arguments, Arguments...>() && ...));

  static constexpr auto parts = placed(V, parts_among<Arguments...>());
  static constexpr Shape shape = shape_of(V, parts, !(std::is_trivially_copyable_v<Arguments> && ...));

  /// Fills a payload, moving from `arguments`.
  static void write(std::byte* payload, Entity entity, Arguments&... arguments) noexcept {
    ::new (payload) Entity(entity);
    [[maybe_unused]] std::size_t next = 0;
    ((IsToken<Arguments> ? void() : move_into(payload + parts[next++].offset, arguments)), ...);
  }
};

template <class Components, class... Tokens>
struct RemoveShape;

template <class... Components, class... Tokens>
struct RemoveShape<TypeList<Components...>, Tokens...> : TypedShape<Verb::remove, Components..., Tokens...> {
  static_assert(!(IsToken<Components> || ...), "tock: pass a token as an argument. Naming its type is not enough");
};

/// Specialised for Tock's own operations on a type that may be local.
template <class Op>
inline constexpr bool is_local_operation = false;

template <Operation Op>
struct OperationShape {
  static constexpr ComponentType type{.name = Op::name, .local = is_local_operation<Op>, .lifetime = lifetime_of<Op>()};
  static constexpr auto parts = placed(Verb::operation, std::array{Part{&type}});
  static constexpr Shape shape = [] {
    Shape made = shape_of(Verb::operation, parts, !std::is_trivially_copyable_v<Op>);
    made.operate = [](World& world, Entity subject, void* operation) {
      return static_cast<Op*>(operation)->apply(world, subject);
    };
    return made;
  }();

  static void write(std::byte* payload, Entity entity, Op& operation) noexcept {
    ::new (payload) Entity(entity);
    move_into(payload + parts[0].offset, operation);
  }
};

/// Calls a bulk spawn's `make` with what it takes, and returns its components as a tuple.
template <class Make>
auto make_components(Make& make, std::size_t index, Entity entity) {
  const auto as_tuple = []<class Made>(Made made) {
    // NOLINTNEXTLINE(modernize-type-traits): tuple_size_v of any other type is a hard error.
    if constexpr (requires { std::tuple_size<Made>::value; }) {
      return made;
    } else {
      return std::tuple<Made>{std::move(made)};
    }
  };
  if constexpr (std::is_invocable_v<Make&, std::size_t, Entity>) {
    return as_tuple(make(index, entity));
  } else {
    return as_tuple(make(index));
  }
}

template <class Components, class... Tokens>
struct BulkShapeOf;

template <class... Components, class... Tokens>
struct BulkShapeOf<std::tuple<Components...>, Tokens...> : TypedShape<Verb::spawn, Components..., Tokens...> {
  static void write(std::byte* payload, Entity entity, std::tuple<Components...>& components,
                    Tokens... tokens) noexcept {
    std::apply([&](Components&... each) { BulkShapeOf::TypedShape::write(payload, entity, each..., tokens...); },
               components);
  }

  /// Makes the components of these spawns in their places, one column for each.
  template <class Make>
  static void fill_columns(std::byte* const* columns, std::span<const Entity> ids, std::size_t first, Make& make) {
    // A copy, which no store to a column can alias.
    std::array<std::byte*, BulkShapeOf::parts.size()> places{};
    for (std::byte*& place : places) place = *columns++;
    for (std::size_t row = 0; row < ids.size(); ++row) {
      auto components = make_components(make, first + row, ids[row]);
      std::apply(
          [&](Components&... each) {
            [[maybe_unused]] std::size_t next = 0;
            ((IsToken<Components>
                  ? void()
                  : move_into(places[next++] + (IsTag<Components> ? 0 : row * sizeof(Components)), each)),
             ...);
          },
          components);
    }
  }
};

template <class Make, class... Tokens>
using BulkShape = BulkShapeOf<decltype(make_components(std::declval<Make&>(), 0, {})), Tokens...>;

/// Room on the stack for the payload of a direct call.
template <class Typed>
class Payload {
 public:
  template <class... Arguments>
  explicit Payload(Entity entity, Arguments&... arguments) noexcept {
    Typed::write(bytes_.data(), entity, arguments...);
  }
  [[nodiscard]] std::byte* data() noexcept { return bytes_.data(); }

 private:
  alignas(Typed::shape.alignment) std::array<std::byte, Typed::shape.size> bytes_;
};

inline constexpr Shape despawn_shape{};

}  // namespace tock::detail

#pragma once

#include <tock/core/component.hpp>
#include <tock/core/detail/meta.hpp>
#include <tock/core/detail/world_view.hpp>
#include <tock/core/filters.hpp>
#include <tock/core/lookup.hpp>
#include <tock/core/mut.hpp>
#include <tock/core/resource.hpp>
#include <tock/core/structure.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace tock {
class World;
}

// What each parameter type of a system or an `each` means: which rows match, what it touches, and how it is fetched.
namespace tock::detail {

enum class Presence : std::uint8_t { any, required, excluded, hidden_too };

/// What one parameter asks of a table. The type is null if it asks for no component.
struct Term {
  const ComponentType* type = nullptr;
  Presence presence = Presence::any;
};

/// Consecutive rows of one table.
struct Chunk {
  const World* world = nullptr;
  const WorldView* view = nullptr;
  const Storage* const* storages = nullptr;  ///< One for each term.
  void* recorder = nullptr;                  ///< Where a system records commands. Core does not know its type.
  const Entity* entities = nullptr;          ///< The table's, from row zero.
  TableId table = no_table;
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// Stands for every component, in a `Use`.
struct Everything {};

enum class Reach : std::uint8_t { own_row, any_entity, resource };

/// One component that a parameter reads or, if `T` is not const, writes.
template <class T, Reach R>
struct Use {
  using Component = std::remove_const_t<T>;
  static constexpr bool writes = !std::is_const_v<T>;
  static constexpr Reach reach = R;
};

/// The defaults of a parameter. One is made for each chunk, from the chunk and its term's storage.
struct ParameterBase {
  static constexpr Term term{};
  static constexpr bool per_entity = false;
  static constexpr bool records = false;
  static constexpr bool systems_only = false;
  using Uses = TypeList<>;

  static constexpr bool matches(std::size_t /*row*/) noexcept { return true; }
};

/// Reaches a component that is stored in tables. Whole tables match or do not.
template <class T, Presence P>
class ComponentCursor : public ParameterBase {
 public:
  static constexpr Term term{&type_of<std::remove_const_t<T>>, P};
  static constexpr bool per_entity = true;

  ComponentCursor(const Chunk& chunk, const Storage& storage) noexcept
      : column_{reinterpret_cast<T*>(storage.column(chunk.table))} {}

  [[nodiscard]] T* find(std::size_t row) const noexcept {
    if (P != Presence::required && column_ == nullptr) return nullptr;
    return column_ + (IsTag<T> ? 0 : row);
  }

 private:
  T* column_;
};

/// Reaches a component that a keeper holds. Each row is asked on its own.
template <class T, Presence P>
  requires Kept<std::remove_const_t<T>>
class ComponentCursor<T, P> : public ParameterBase {
 public:
  static constexpr Term term{&type_of<std::remove_const_t<T>>, Presence::any};
  static constexpr bool per_entity = true;

  ComponentCursor(const Chunk& chunk, const Storage& /*storage*/) noexcept
      : entities_{chunk.entities}, values_{*chunk.view} {}

  [[nodiscard]] bool matches(std::size_t row) const noexcept {
    return P == Presence::any || (find(row) != nullptr) == (P == Presence::required);
  }
  [[nodiscard]] T* find(std::size_t row) const noexcept { return values_.find(entities_[row]); }

 private:
  const Entity* entities_;
  Lookup<T> values_;
};

template <class T>
constexpr bool may_take() {
  if constexpr (std::is_const_v<T>) {
    return true;
  } else {
    return check_mutate<T>();
  }
}

template <class T, Presence P>
struct ComponentParameter : ComponentCursor<T, P> {
  static_assert(may_take<T>());
  using Uses = TypeList<Use<T, Reach::own_row>>;
  using ComponentCursor<T, P>::ComponentCursor;

  [[nodiscard]] decltype(auto) get(std::size_t row) const noexcept {
    if constexpr (P == Presence::required) {
      return *this->find(row);
    } else {
      return this->find(row);
    }
  }
};

template <class Filter, class T, Presence P>
struct FilterParameter : ComponentCursor<const T, P> {
  using ComponentCursor<const T, P>::ComponentCursor;
  static Filter get(std::size_t /*row*/) noexcept { return {}; }
};

/// Specialised for each type that is not a component, whether it is taken by value or by reference.
template <class Bare>
struct Special;

template <>
struct Special<Entity> : ParameterBase {
  static constexpr bool per_entity = true;
  Special(const Chunk& chunk, const Storage& /*storage*/) noexcept : entities{chunk.entities} {}
  [[nodiscard]] Entity get(std::size_t row) const noexcept { return entities[row]; }

  const Entity* entities;
};

template <class T>
struct Special<With<T>> : FilterParameter<With<T>, T, Presence::required> {
  using FilterParameter<With<T>, T, Presence::required>::FilterParameter;
};

template <class T>
struct Special<Without<T>> : FilterParameter<Without<T>, T, Presence::excluded> {
  using FilterParameter<Without<T>, T, Presence::excluded>::FilterParameter;
};

template <>
struct Special<IncludeHidden> : ParameterBase {
  static constexpr Term term{nullptr, Presence::hidden_too};
  static constexpr bool per_entity = true;
  Special(const Chunk& /*chunk*/, const Storage& /*storage*/) noexcept {}
  static IncludeHidden get(std::size_t /*row*/) noexcept { return {}; }
};

template <class T>
struct Special<Mut<T>> : ComponentCursor<T, Presence::required> {
  using Uses = TypeList<Use<T, Reach::own_row>>;
  using ComponentCursor<T, Presence::required>::ComponentCursor;
  [[nodiscard]] Mut<T> get(std::size_t row) const noexcept { return Mut<T>{*this->find(row)}; }
};

template <class T>
struct Special<Resource<T>> : ParameterBase {
  static constexpr bool systems_only = true;
  using Uses = TypeList<Use<T, Reach::resource>>;
  Special(const Chunk& chunk, const Storage& /*storage*/) noexcept
      : resource{*static_cast<T*>(chunk.view->types.find(type_of<std::remove_const_t<T>>).resource)} {}
  [[nodiscard]] Resource<T>& get(std::size_t /*row*/) noexcept { return resource; }

  Resource<T> resource;
};

template <>
struct Special<Structure> : ParameterBase {
  Special(const Chunk& chunk, const Storage& /*storage*/) noexcept : structure{*chunk.view} {}
  [[nodiscard]] Structure get(std::size_t /*row*/) const noexcept { return structure; }

  Structure structure;
};

template <class T>
struct Special<Lookup<T>> : ParameterBase {
  using Uses = TypeList<Use<T, Reach::any_entity>>;
  Special(const Chunk& chunk, const Storage& /*storage*/) noexcept : lookup{*chunk.view} {}
  [[nodiscard]] Lookup<T>& get(std::size_t /*row*/) noexcept { return lookup; }

  Lookup<T> lookup;
};

template <>
struct Special<World> : ParameterBase {
  using Uses = TypeList<Use<const Everything, Reach::any_entity>>;
  Special(const Chunk& chunk, const Storage& /*storage*/) noexcept : world{chunk.world} {}
  [[nodiscard]] const World& get(std::size_t /*row*/) const noexcept { return *world; }

  const World* world;
};

template <class P>
constexpr auto choose_parameter() {
  using Bare = std::remove_cvref_t<P>;
  static_assert(!std::is_rvalue_reference_v<P>, "tock: take a parameter as T&, const T&, T* or by value, not as T&&");
  static_assert(!std::is_same_v<Bare, World> || std::is_same_v<P, const World&>,
                "tock: take the world as const tock::World&, and change it through tock::Commands&");
  static_assert(!std::is_same_v<P, Entity&>, "tock: take the entity by value");
  if constexpr (requires { sizeof(Special<Bare>); }) {
    return std::type_identity<Special<Bare>>{};
  } else if constexpr (std::is_pointer_v<Bare>) {
    return std::type_identity<ComponentParameter<std::remove_pointer_t<Bare>, Presence::any>>{};
  } else if constexpr (std::is_reference_v<P>) {
    return std::type_identity<ComponentParameter<std::remove_reference_t<P>, Presence::required>>{};
  } else {
    return std::type_identity<ComponentParameter<const Bare, Presence::required>>{};
  }
}

template <class P>
using Parameter = typename decltype(choose_parameter<P>())::type;

}  // namespace tock::detail

#pragma once

#include <tock/core/world.hpp>
#include <tock/relations/mirror.hpp>

#include <concepts>
#include <cstddef>
#include <memory>
#include <string_view>
#include <type_traits>

namespace tock {

/// Makes a component a relation: a component on a source that names a `target`, and may carry data.
///
///     struct Aims {
///       tock::Entity target;
///       float lead;
///       static constexpr tock::Relation relation{.mirror = "AimedAtBy"};
///     };
///
/// A relation is read as const and changed by inserting it, so it never disagrees with its `Mirror` and never names a
/// dead entity.
struct Relation {
  std::string_view mirror;    ///< The name of the other side.
  bool linked_spawn = false;  ///< Sources are despawned with their target. Otherwise they only lose the relation.
  bool exclusive = true;      ///< Inserting it again retargets. Otherwise that is rejected with `already_present`.
  bool acyclic = false;       ///< A target that is the source or below it is rejected with `cycle`.
  bool one_to_one = false;    ///< A target has one source at most. A new one displaces the old.
};

template <class R>
concept IsRelation = std::same_as<decltype(R::relation), const Relation>;

namespace detail {

[[nodiscard]] std::unique_ptr<Keeper> make_relation_keeper(Cells cells, const Relation& options,
                                                           std::size_t target_offset);

}  // namespace detail

template <IsRelation R>
struct ComponentTraits<R> {
  static_assert(
      requires { requires std::same_as<decltype(R::target), Entity>; },
      "tock: a relation needs the member tock::Entity target");
  static_assert(!R::relation.mirror.empty(), "tock: a relation needs a name for its mirror");

  static constexpr bool immutable = true;

  static std::unique_ptr<Keeper> make_keeper(Cells cells) {
#if defined(__GNUC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Winvalid-offsetof"  // It is exact unless a base is virtual.
#endif
    return detail::make_relation_keeper(cells, R::relation, offsetof(R, target));
#if defined(__GNUC__)
#pragma GCC diagnostic pop
#endif
  }
};

template <class R>
struct ComponentTraits<Mirror<R>> {
  static_assert(IsRelation<R>, "tock: only a relation has a Mirror. Declare static constexpr tock::Relation relation");
  using kept_by = R;
  static constexpr std::string_view name = R::relation.mirror;
};

// Reading a relation. Any thread may, while the world's structure is not changing.

/// The null entity if `source` is dead or lacks the relation.
template <IsRelation R>
[[nodiscard]] Entity target(const World& world, Entity source) noexcept {
  const R* const relation = world.find<R>(source);
  return relation != nullptr ? relation->target : Entity{};
}

/// Empty if `target` is dead.
template <IsRelation R>
[[nodiscard]] SourceRange sources(const World& world, Entity target) noexcept {
  const Mirror<R>* const mirror = world.find<Mirror<R>>(target);
  return mirror != nullptr ? mirror->range() : SourceRange{};
}

/// The same for a type known only at run time. Empty if it is no relation.
[[nodiscard]] SourceRange sources(const World& world, const ComponentType& relation, Entity target) noexcept;

/// Defines a relation at run time, as `World::define` does a component. The field `target` is put before those of
/// `spec`.
[[nodiscard]] Result<const ComponentType&> define_relation(World& world, ComponentSpec spec, const Relation& options);

}  // namespace tock

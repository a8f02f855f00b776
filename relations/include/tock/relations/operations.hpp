#pragma once

#include <tock/commands/commands.hpp>
#include <tock/relations/hierarchy.hpp>

#include <concepts>
#include <cstdint>
#include <string_view>
#include <tuple>
#include <utility>

// Changes to a relation, which is the hierarchy unless named. Given `Commands` each is recorded. Given a `World` it
// takes effect at once and returns a `Result`. The relation's `add_remove_token`, if it has one, goes last.
namespace tock {

/// Where a structural change goes.
template <class T>
concept WorldOrCommands = std::same_as<T, World> || std::derived_from<T, Commands>;

namespace detail {

enum class Placement : std::uint8_t { first, before, after };

/// The target that `source` must have to stand there, or why it cannot.
Result<Entity> target_for_placing(const World& world, const ComponentType& relation, Entity source, Placement placement,
                                  Entity sibling);
Result<void> place(World& world, const ComponentType& relation, Entity source, Placement placement, Entity sibling,
                   const Permits& permits);

Result<void> despawn_sources_of(World& world, const ComponentType& relation, Entity target);

/// Gives a source a new target, and keeps its data.
template <class R, class... Tokens>
Result<void> retarget(World& world, Entity source, Entity target, const std::tuple<Tokens...>& tokens) {
  const R* const old = world.find<R>(source);
  R relation = old != nullptr ? *old : R{};
  relation.target = target;
  return world.insert(source, std::move(relation), std::get<Tokens>(tokens)...);
}

template <class R, class... Tokens>
struct Reparent {
  static constexpr std::string_view name = "tock.reparent";
  Entity target;
  std::tuple<Tokens...> tokens;

  Result<void> apply(World& world, Entity source) const { return retarget<R>(world, source, target, tokens); }
};

template <class R, class... Tokens>
struct Detach {
  static constexpr std::string_view name = "tock.detach";
  Entity from;
  std::tuple<Tokens...> tokens;

  Result<void> apply(World& world, Entity source) const {
    if (target<R>(world, source) != from) return {};
    return world.remove<R>(source, std::get<Tokens>(tokens)...);
  }
};

template <class R, class... Tokens>
struct DetachSources {
  static constexpr std::string_view name = "tock.detach_sources";
  std::tuple<Tokens...> tokens;

  Result<void> apply(World& world, Entity target) const {
    while (const Entity source = sources<R>(world, target).front()) {
      if (Result<void> removed = world.remove<R>(source, std::get<Tokens>(tokens)...); !removed) return removed;
    }
    return {};
  }
};

template <class R>
struct DespawnSources {
  static constexpr std::string_view name = "tock.despawn_sources";

  Result<void> apply(World& world, Entity target) const { return despawn_sources_of(world, type_of<R>, target); }
};

template <class R, class... Tokens>
struct PlaceSource {
  static constexpr std::string_view name = "tock.place";
  Placement placement;
  Entity sibling;
  std::tuple<Tokens...> tokens;

  Result<void> apply(World& world, Entity source) const {
    const Result<Entity> wanted = target_for_placing(world, type_of<R>, source, placement, sibling);
    if (!wanted) return wanted.error();
    if (target<R>(world, source) != *wanted) {
      if (Result<void> moved = retarget<R>(world, source, *wanted, tokens); !moved) return moved;
    }
    return place(world, type_of<R>, source, placement, sibling, Permits{std::get<Tokens>(tokens)...});
  }
};

}  // namespace detail

/// Like inserting the relation, with the same rejections, except that its data stays. A new source gets the default.
template <IsRelation R = ChildOf, IsToken... Tokens>
[[nodiscard]] auto reparent(WorldOrCommands auto& to, Subject source, Entity target, Tokens... tokens) {
  return to.run(source, detail::Reparent<R, Tokens...>{target, {tokens...}});
}

/// Removes the relation only if it names `target`. Anything else is passed over.
template <IsRelation R = ChildOf, IsToken... Tokens>
[[nodiscard]] auto detach(WorldOrCommands auto& to, Subject source, Entity target, Tokens... tokens) {
  return to.run(source, detail::Detach<R, Tokens...>{target, {tokens...}});
}

/// Removes the relation from each of the target's sources, in order. A dead target is passed over.
template <IsRelation R = ChildOf, IsToken... Tokens>
[[nodiscard]] auto detach_sources(WorldOrCommands auto& to, Subject target, Tokens... tokens) {
  return to.run(target, detail::DetachSources<R, Tokens...>{{tokens...}});
}

/// Despawns each of the target's sources, in order, and keeps the target. A dead target is passed over. `cycle` if the
/// target would die with one of them.
template <IsRelation R = ChildOf>
[[nodiscard]] auto despawn_sources(WorldOrCommands auto& to, Subject target) {
  return to.run(target, detail::DespawnSources<R>{});
}

/// Moves a source to the front of its target's list, and runs no hook. `stale_entity` if it is dead, and
/// `missing_component` if it lacks the relation.
template <IsRelation R = ChildOf, IsToken... Tokens>
[[nodiscard]] auto place_first(WorldOrCommands auto& to, Subject source, Tokens... tokens) {
  return to.run(source, detail::PlaceSource<R, Tokens...>{detail::Placement::first, {}, {tokens...}});
}

/// Moves a source to just before `sibling`. If their targets differ it is reparented first, with those rejections and
/// hooks. `dead_target` if the sibling is dead, and `missing_component` if the sibling lacks the relation.
template <IsRelation R = ChildOf, IsToken... Tokens>
[[nodiscard]] auto place_before(WorldOrCommands auto& to, Subject source, Entity sibling, Tokens... tokens) {
  return to.run(source, detail::PlaceSource<R, Tokens...>{detail::Placement::before, sibling, {tokens...}});
}

/// Like `place_before`, for just after.
template <IsRelation R = ChildOf, IsToken... Tokens>
[[nodiscard]] auto place_after(WorldOrCommands auto& to, Subject source, Entity sibling, Tokens... tokens) {
  return to.run(source, detail::PlaceSource<R, Tokens...>{detail::Placement::after, sibling, {tokens...}});
}

}  // namespace tock

#pragma once

#include <tock/core/world.hpp>
#include <tock/relations/relation.hpp>

#include <cstdint>
#include <string_view>
#include <tuple>
#include <utility>

namespace tock::detail {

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

}  // namespace tock::detail

#pragma once

#include <tock/commands/commands.hpp>
#include <tock/relations/detail/source_operations.hpp>
#include <tock/relations/hierarchy.hpp>

// Changes to a relation, which is the hierarchy unless named. Given `Commands` each is recorded. Given a `World` it
// takes effect at once and returns a `Result`. The relation's `add_remove_token`, if it has one, goes last.
namespace tock {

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

#pragma once

#include <tock/core/name.hpp>
#include <tock/core/world.hpp>

#include <string>
#include <string_view>

// A path is the `Name`s along the hierarchy, with "/" between them. An entity appears as its id if it has no name, or
// a name with a "/". Any thread may call these, as long as nothing changes the structure or a name.
namespace tock {

/// Returns the entity at a path that starts at an entity without a parent, or the null entity. If several match, it
/// picks the root with the lowest id, and below that root the first match in child order. This searches every name, so
/// keep the result. In a hook it finds nothing, and the next report has a warning.
[[nodiscard]] Entity find_path(const World& world, std::string_view path);

/// An overload for a path below `from`. It searches only the children along the path.
[[nodiscard]] Entity find_path(const World& world, Entity from, std::string_view path);

/// Returns the entity's path from the root of its hierarchy. Empty if the entity is dead.
[[nodiscard]] std::string path_of(const World& world, Entity entity);

}  // namespace tock

#pragma once

#include <tock/commands/executor.hpp>
#include <tock/core/world.hpp>

#include "composer.hpp"
#include "progress.hpp"

#include <span>

// The ways to bring global transforms up to date. They all give the same result.
namespace tock::detail {

/// The partial pass: descends from the marked entities, looks at no others, and clears the marks. Returns false and
/// keeps the marks if that would be slow or would miss a report. The full pass must then follow.
[[nodiscard]] bool propagate_marked(World& world, Executor& executor, const Composer& composer,
                                    std::span<WriteMark> marks);

/// The full pass: looks at every entity, and clears the marks. If it fails or throws, it leaves every entity marked.
/// `marks` is empty in a world without `use_transforms`.
[[nodiscard]] Result<void> propagate_all(World& world, Executor& executor, const Composer& composer,
                                         std::span<WriteMark> marks);

/// A step of the full pass, after the roots: finishes children in row order, for as long as that pays. It sees only
/// entities with both halves, and returns whether it has finished all of those.
[[nodiscard]] Result<bool> sweep_children(World& world, Executor& executor, const Composer& composer,
                                          Progress progress);

/// Whether any entity passes these filters. Also true if the world refuses to be queried.
template <class... Filters>
bool may_have(World& world) {
  bool found = false;
  return !world.each([&](std::span<const Entity> /*some*/, Filters..., IncludeHidden) { found = true; }) || found;
}

/// Whether any entity has only one half. Such an entity is reported every time, and holds its subtree back.
inline bool may_be_broken(World& world) {
  return may_have<With<Transform>, Without<GlobalTransform>>(world) ||
         may_have<With<GlobalTransform>, Without<Transform>>(world);
}

}  // namespace tock::detail

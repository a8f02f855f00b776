// The transforms folder propagates transforms down the hierarchy, and reparents in place. It uses only public headers.
#include <tock/commands/after_apply.hpp>
#include <tock/core/extension.hpp>
#include <tock/relations/hierarchy.hpp>
#include <tock/relations/transform.hpp>

#include "passes.hpp"

#include <algorithm>

namespace tock {
namespace {

constexpr std::array marked_types{&type_of<Transform>, &type_of<GlobalTransform>, &type_of<ChildOf>};

/// Empty unless the marks cover all that a global transform depends on, as they do after `use_transforms`.
std::span<WriteMark> transform_marks(World& world) noexcept {
  const auto is_covered = [&](const ComponentType* type) { return marks_writes(world, *type); };
  return std::ranges::all_of(marked_types, is_covered) ? write_marks(world) : std::span<WriteMark>{};
}

}  // namespace

std::vector<Error> propagate_transforms(World& world, Executor& executor) {
  const StructureLock lock{world};
  detail::BrokenList broken;
  const detail::Composer composer{world.cells(), world.lookup<const Transform>(), DerivedValues<GlobalTransform>{world},
                                  &broken};
  const std::span<WriteMark> marks = transform_marks(world);
  if (!detail::propagate_marked(world, executor, composer, marks)) {
    if (Result<void> done = detail::propagate_all(world, executor, composer, marks); !done)
      return {std::move(done).error()};
  }
  return std::move(broken).sorted();
}

Result<void> use_transforms(World& world) {
  Result<void> done =
      world.require<Transform, GlobalTransform>().and_then([&] { return world.require<ChildOf, Transform>(); });
  for (const ComponentType* type : marked_types) done = done.and_then([&] { return mark_writes(world, *type); });
  if (done) detail::snapshot_write_marks(world);
  return done.and_then(
      [&] { return after_apply(world, "tock.transforms", &propagate_transforms, &type_of<GlobalTransform>); });
}

}  // namespace tock

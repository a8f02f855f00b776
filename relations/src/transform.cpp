#include <tock/commands/after_apply.hpp>
#include <tock/relations/propagate.hpp>
#include <tock/relations/transform.hpp>

#include "matrix.hpp"

#include <algorithm>
#include <mutex>
#include <string>

namespace tock {

namespace {

/// Collects the entities with only one half, from any thread.
class BrokenList {
 public:
  void add(Entity entity, const ComponentType& missing) {
    const std::scoped_lock lock{mutex_};
    errors_.push_back({.code = ErrorCode::hierarchy_broken, .entity = entity, .component = std::string{missing.name}});
  }

  std::vector<Error> sorted() && {
    std::ranges::sort(errors_, {}, &Error::entity);
    return std::move(errors_);
  }

 private:
  std::mutex mutex_;
  std::vector<Error> errors_;
};

}  // namespace

std::vector<Error> propagate_transforms(World& world, Executor& executor) {
  BrokenList broken;
  const auto visit = [&broken](Entity entity, const GlobalTransform* parent, GlobalTransform* global,
                               const Transform* local) {
    if (local != nullptr && global != nullptr) [[likely]] {
      *global = parent != nullptr ? detail::compose(*parent, *local) : detail::to_global(*local);
      return true;
    }
    if (local == nullptr && global == nullptr) return true;
    broken.add(entity, local == nullptr ? type_of<Transform> : type_of<GlobalTransform>);
    return false;
  };
  if (Result<void> done = propagate<ChildOf, GlobalTransform, Transform>(world, executor, visit); !done)
    return {std::move(done).error()};

  // These have no output and are in no tree, so the pass has not seen them.
  world.each([&](Entity entity, With<Transform>, Without<GlobalTransform>, Without<ChildOf>, Without<Children>,
                 IncludeHidden) { broken.add(entity, type_of<GlobalTransform>); });
  return std::move(broken).sorted();
}

Result<void> use_transforms(World& world) {
  return world.require<Transform, GlobalTransform>()
      .and_then([&] { return world.require<ChildOf, Transform>(); })
      .and_then(
          [&] { return after_apply(world, "tock.transforms", &propagate_transforms, &type_of<GlobalTransform>); });
}

}  // namespace tock

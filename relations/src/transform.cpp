#include <tock/commands/after_apply.hpp>
#include <tock/commands/parallel_each.hpp>
#include <tock/relations/hierarchy.hpp>
#include <tock/relations/transform.hpp>

#include "parent_first.hpp"
#include "relation_keeper.hpp"

#include <algorithm>
#include <mutex>
#include <string>

// The order of this arithmetic is part of `simulation_version`. The build turns off fused multiply-add.
namespace tock {

namespace {

constexpr GlobalTransform identity;

/// The columns of a local transform, without the last row of 0 0 0 1.
inline std::array<Vec3, 4> columns_of(const Transform& local) noexcept {
  const auto [x, y, z, w] = local.rotation;
  const Vec3 scale = local.scale;
  const float x2 = x + x;
  const float y2 = y + y;
  const float z2 = z + z;
  return {{{(1 - (y * y2 + z * z2)) * scale.x, (x * y2 + w * z2) * scale.x, (x * z2 - w * y2) * scale.x},
           {(x * y2 - w * z2) * scale.y, (1 - (x * x2 + z * z2)) * scale.y, (y * z2 + w * x2) * scale.y},
           {(x * z2 + w * y2) * scale.z, (y * z2 - w * x2) * scale.z, (1 - (x * x2 + y * y2)) * scale.z},
           local.translation}};
}

GlobalTransform to_global(const Transform& local) noexcept {
  const auto [a, b, c, t] = columns_of(local);
  return {{a.x, a.y, a.z, 0, b.x, b.y, b.z, 0, c.x, c.y, c.z, 0, t.x, t.y, t.z, 1}};
}

GlobalTransform compose(const GlobalTransform& parent, const Transform& local) noexcept {
  const std::array<Vec3, 4> columns = columns_of(local);
  const std::array<float, 16> p = parent.matrix;
  GlobalTransform product;
  for (std::size_t column = 0; column < 4; ++column) {
    const auto [x, y, z] = columns[column];
    for (std::size_t row = 0; row < 4; ++row)
      product.matrix[4 * column + row] = p[row] * x + p[4 + row] * y + p[8 + row] * z;
  }
  for (std::size_t row = 0; row < 4; ++row) product.matrix[12 + row] += p[12 + row];
  return product;
}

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

struct Propagator {
  Lookup<const Transform> locals;
  Lookup<GlobalTransform> globals;
  Cells cells;
  BrokenList* broken;

  /// Roots are done, and reported if broken, before the descent.
  [[nodiscard]] const GlobalTransform* root(Cell cell) const noexcept {
    const GlobalTransform* const global = globals.find(cell);
    if (locals.find(cell) != nullptr) return global;
    return global == nullptr ? &identity : nullptr;
  }

  [[nodiscard]] const GlobalTransform* below(Cell cell, const GlobalTransform& parent) const {
    const Transform* const local = locals.find(cell);
    GlobalTransform* const global = globals.find(cell);
    if (local != nullptr && global != nullptr) [[likely]] {
      *global = compose(parent, *local);
      return global;
    }
    if (local == nullptr && global == nullptr) return &parent;
    broken->add(cells.entity(cell), local == nullptr ? type_of<Transform> : type_of<GlobalTransform>);
    return nullptr;
  }
};

template <class Present, class Missing>
void report_broken_roots(const World& world, BrokenList& broken) {
  world.each(
      [&](Entity root, With<Present>, Without<Missing>, Without<ChildOf>) { broken.add(root, type_of<Missing>); });
}

}  // namespace

std::vector<Error> propagate_transforms(World& world, Executor& executor) {
  Result<void> roots = parallel_each(
      world, executor,
      [](const Transform& local, GlobalTransform& global, Without<ChildOf>) { global = to_global(local); });
  if (!roots) return {std::move(roots).error()};

  BrokenList broken;
  report_broken_roots<Transform, GlobalTransform>(world, broken);
  report_broken_roots<GlobalTransform, Transform>(world, broken);
  if (const detail::RelationKeeper* hierarchy = detail::RelationKeeper::of(world, type_of<ChildOf>)) {
    const Propagator propagator{world.lookup<const Transform>(), world.lookup<GlobalTransform>(), world.cells(),
                                &broken};
    detail::ParentFirst<GlobalTransform, Propagator>{hierarchy->links(), propagator}.run(executor);
  }
  return std::move(broken).sorted();
}

Result<void> use_transforms(World& world) {
  return world.require<Transform, GlobalTransform>()
      .and_then([&] { return world.require<ChildOf, Transform>(); })
      .and_then([&] { return after_apply(world, "tock.transforms", &propagate_transforms); });
}

}  // namespace tock

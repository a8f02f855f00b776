// In double precision, with only the four operations and sqrt, so that it gives the same bits on every platform.
#include <tock/relations/hierarchy.hpp>
#include <tock/relations/transform.hpp>
#include <tock/relations/traversal.hpp>

#include "matrix.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

namespace tock::detail {

namespace {

using Triple = std::array<double, 3>;
/// Three axes and a translation.
using Affine = std::array<Triple, 4>;

constexpr Affine identity{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}}};

double dot(const Triple& a, const Triple& b) noexcept { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
Triple cross(const Triple& a, const Triple& b) noexcept {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}
Triple scaled(const Triple& a, double factor) noexcept { return {a[0] * factor, a[1] * factor, a[2] * factor}; }
Triple sum(const Triple& a, const Triple& b) noexcept { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }

Affine product(const Affine& a, const Affine& b) noexcept {
  Affine result;
  for (std::size_t i = 0; i < 4; ++i)
    result[i] = sum(sum(scaled(a[0], b[i][0]), scaled(a[1], b[i][1])), scaled(a[2], b[i][2]));
  result[3] = sum(result[3], a[3]);
  return result;
}

Transform transform_of(const World& world, Entity entity) noexcept {
  const Transform* const local = world.find<Transform>(entity);
  return local != nullptr ? *local : Transform{};
}

/// With `restored`, a scale of zero counts as one, so that every axis has a direction.
enum class FlatAxes : bool { kept, restored };

Affine local_of(const World& world, Entity entity, FlatAxes flat) noexcept {
  if (!world.has<Transform>(entity)) return identity;
  Transform local = transform_of(world, entity);
  for (float* const scale : {&local.scale.x, &local.scale.y, &local.scale.z}) {
    if (flat == FlatAxes::restored && *scale == 0) *scale = 1;
  }
  Affine affine;
  std::size_t next = 0;
  for (const Vec3& column : columns_of(local)) affine[next++] = {column.x, column.y, column.z};
  return affine;
}

Affine global_of(const World& world, Entity entity, FlatAxes flat = FlatAxes::kept) noexcept {
  Affine global = local_of(world, entity, flat);
  for (const Entity ancestor : ancestors(world, entity)) global = product(local_of(world, ancestor, flat), global);
  return global;
}

/// Negates each of `signs` whose axis the entity's own scale mirrors.
void mirror_by(const World& world, Entity entity, Triple& signs) noexcept {
  const Vec3 scale = transform_of(world, entity).scale;
  if (scale.x < 0) signs[0] = -signs[0];
  if (scale.y < 0) signs[1] = -signs[1];
  if (scale.z < 0) signs[2] = -signs[2];
}

/// The signs of the child's scale under its new parent. A matrix does not tell which of its axes are mirrored.
Triple signs_under(const World& world, Entity child, Entity new_parent) noexcept {
  Triple signs{1, 1, 1};
  for (const Entity ancestor : ancestors(world, child)) mirror_by(world, ancestor, signs);
  mirror_by(world, new_parent, signs);
  for (const Entity ancestor : ancestors(world, new_parent)) mirror_by(world, ancestor, signs);
  // Two mirrors make a rotation, so the child's scale need not make up for them.
  if (signs[0] * signs[1] * signs[2] > 0) signs = {1, 1, 1};
  mirror_by(world, child, signs);
  return signs;
}

/// The inverse of `frame` times `global`, if it has one.
std::optional<Affine> relative_to(const Affine& frame, Affine global) noexcept {
  const std::array rows{cross(frame[1], frame[2]), cross(frame[2], frame[0]), cross(frame[0], frame[1])};
  const double determinant = dot(frame[0], rows[0]);
  if (!std::isnormal(determinant)) return std::nullopt;
  global[3] = sum(global[3], scaled(frame[3], -1));
  for (Triple& column : global)
    column = scaled({dot(rows[0], column), dot(rows[1], column), dot(rows[2], column)}, 1 / determinant);
  return global;
}

float narrowed(double value) noexcept { return with_canonical_nan(static_cast<float>(value)); }
Vec3 narrowed(const Triple& vector) noexcept { return {narrowed(vector[0]), narrowed(vector[1]), narrowed(vector[2])}; }

/// Divides by the largest of the four terms, which keeps it exact near a half turn.
Quat rotation_of(const Affine& m) noexcept {
  const std::array<std::array<double, 4>, 4> candidates{{
      {1 + m[0][0] - m[1][1] - m[2][2], m[0][1] + m[1][0], m[2][0] + m[0][2], m[1][2] - m[2][1]},
      {m[0][1] + m[1][0], 1 - m[0][0] + m[1][1] - m[2][2], m[1][2] + m[2][1], m[2][0] - m[0][2]},
      {m[2][0] + m[0][2], m[1][2] + m[2][1], 1 - m[0][0] - m[1][1] + m[2][2], m[0][1] - m[1][0]},
      {m[1][2] - m[2][1], m[2][0] - m[0][2], m[0][1] - m[1][0], 1 + m[0][0] + m[1][1] + m[2][2]},
  }};
  std::size_t best = 3;
  for (std::size_t i = 0; i < 3; ++i) best = candidates[i][i] > candidates[best][best] ? i : best;
  const auto [x, y, z, w] = candidates[best];
  const double length = std::sqrt(x * x + y * y + z * z + w * w);
  return {narrowed(x / length), narrowed(y / length), narrowed(z / length), narrowed(w / length)};
}

Triple normalised(const Triple& vector) noexcept {
  const double length = std::sqrt(dot(vector, vector));
  return length != 0 ? scaled(vector, 1 / length) : vector;
}

/// `unflattened` is `m` with every scale of zero taken as one.
Transform decompose(Affine m, const Affine& unflattened, const Triple& signs) noexcept {
  Triple scale{};
  for (std::size_t i = 0; i < 3; ++i) {
    const double length = std::sqrt(dot(m[i], m[i]));
    if (length != 0) scale[i] = signs[i] * length;
    m[i] = scaled(normalised(length != 0 ? m[i] : unflattened[i]), signs[i]);
  }
  // A flattened axis is set square to the others, or a shear in it would tilt the axes that can be seen.
  for (std::size_t i = 0; i < 3; ++i) {
    if (scale[i] == 0) m[i] = normalised(cross(m[(i + 1) % 3], m[(i + 2) % 3]));
  }
  return {narrowed(m[3]), rotation_of(m), narrowed(scale)};
}

/// The child's transform under its new parent. Null if the parent's transform has no inverse.
std::optional<Transform> transform_under(const World& world, Entity child, Entity new_parent) noexcept {
  const Affine frame = global_of(world, new_parent);
  const std::optional<Affine> local = relative_to(frame, global_of(world, child));
  if (!local) return std::nullopt;

  // A mirrored or flattened child keeps its exact rotation and scale between parents with the same axes. The rounding
  // that the matrix gives to any other child is part of `simulation_version`.
  const Transform own = transform_of(world, child);
  if (own.scale.x <= 0 || own.scale.y <= 0 || own.scale.z <= 0) {
    const Affine old_frame = global_of(world, parent(world, child));
    if (std::equal(frame.begin(), frame.begin() + 3, old_frame.begin()))
      return Transform{narrowed((*local)[3]), own.rotation, own.scale};
  }
  const Affine unflattened = relative_to(frame, global_of(world, child, FlatAxes::restored)).value_or(*local);
  return decompose(*local, unflattened, signs_under(world, child, new_parent));
}

}  // namespace

Result<void> ReparentInPlace::apply(World& world, Entity child) const {
  if (!world.alive(child)) return Error{.code = ErrorCode::stale_entity};
  const std::optional<Transform> local = transform_under(world, child, parent);
  if (!local)
    return Error{
        .code = ErrorCode::invalid_argument, .target = parent, .detail = "the parent's transform has no inverse"};
  if (parent) return world.insert(child, ChildOf{parent}, *local);
  return world.insert(child, *local).and_then([&] { return world.remove<ChildOf>(child); });
}

}  // namespace tock::detail

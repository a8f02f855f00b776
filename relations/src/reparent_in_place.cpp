// In double precision, with only the four operations and sqrt, so that it gives the same bits on every platform.
#include <tock/relations/transform.hpp>
#include <tock/relations/traversal.hpp>

#include "matrix.hpp"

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

Affine local_of(const World& world, Entity entity) noexcept {
  const Transform* const local = world.find<Transform>(entity);
  if (local == nullptr) return identity;
  Affine affine;
  std::size_t next = 0;
  for (const Vec3& column : columns_of(*local)) affine[next++] = {column.x, column.y, column.z};
  return affine;
}

Affine global_of(const World& world, Entity entity) noexcept {
  Affine global = local_of(world, entity);
  for (const Entity ancestor : ancestors(world, entity)) global = product(local_of(world, ancestor), global);
  return global;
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
  return {static_cast<float>(x / length), static_cast<float>(y / length), static_cast<float>(z / length),
          static_cast<float>(w / length)};
}

Vec3 narrowed(const Triple& vector) noexcept {
  return {static_cast<float>(vector[0]), static_cast<float>(vector[1]), static_cast<float>(vector[2])};
}

Transform decompose(Affine m) noexcept {
  Triple scale{std::sqrt(dot(m[0], m[0])), std::sqrt(dot(m[1], m[1])), std::sqrt(dot(m[2], m[2]))};
  if (dot(m[0], cross(m[1], m[2])) < 0) scale[0] = -scale[0];
  for (std::size_t i = 0; i < 3; ++i) {
    if (scale[i] != 0) m[i] = scaled(m[i], 1 / scale[i]);
  }
  // A flattened axis has no direction of its own, and takes it from the other two.
  for (std::size_t i = 0; i < 3; ++i) {
    if (scale[i] == 0) m[i] = cross(m[(i + 1) % 3], m[(i + 2) % 3]);
  }
  return {narrowed(m[3]), rotation_of(m), narrowed(scale)};
}

}  // namespace

Result<void> ReparentInPlace::apply(World& world, Entity child) const {
  if (!world.alive(child)) return Error{.code = ErrorCode::stale_entity};
  const std::optional<Affine> local = relative_to(global_of(world, parent), global_of(world, child));
  if (!local)
    return Error{
        .code = ErrorCode::invalid_argument, .target = parent, .detail = "the parent's transform has no inverse"};
  if (parent) return world.insert(child, ChildOf{parent}, decompose(*local));
  return world.insert(child, decompose(*local)).and_then([&] { return world.remove<ChildOf>(child); });
}

}  // namespace tock::detail

#include <tock/relations/geometry.hpp>
#include <tock/relations/hierarchy.hpp>

#include "matrix.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <vector>

namespace tock {
namespace {

/// In `double`, the squares of a `float` neither overflow nor vanish.
double length_of(double x, double y, double z, double w = 0) noexcept {
  return std::sqrt((x * x + y * y) + (z * z + w * w));
}

float divided(float number, double divisor) noexcept { return static_cast<float>(number / divisor); }

Vec3 axis_of(const GlobalTransform& place, std::size_t column) noexcept {
  return {place.matrix[4 * column], place.matrix[4 * column + 1], place.matrix[4 * column + 2]};
}

// These spell their arithmetic out. The linker may take an inline function from the game, built with other flags.

float dot_of(Vec3 a, Vec3 b) noexcept { return a.x * b.x + a.y * b.y + a.z * b.z; }
Vec3 cross_of(Vec3 a, Vec3 b) noexcept { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }

/// A product of three scales can leave the range of a `float`.
using WideVector = std::array<double, 3>;

double wide_dot(const WideVector& a, Vec3 b) noexcept { return a[0] * b.x + a[1] * b.y + a[2] * b.z; }
WideVector wide_cross(Vec3 a, Vec3 b) noexcept {
  const WideVector wide{a.x, a.y, a.z};
  return {wide[1] * b.z - wide[2] * b.y, wide[2] * b.x - wide[0] * b.z, wide[0] * b.y - wide[1] * b.x};
}

}  // namespace

float math::length(Vec3 vector) noexcept { return static_cast<float>(length_of(vector.x, vector.y, vector.z)); }

Vec3 math::normalize(Vec3 vector) noexcept {
  const double size = length_of(vector.x, vector.y, vector.z);
  return size == 0 ? vector : Vec3{divided(vector.x, size), divided(vector.y, size), divided(vector.z, size)};
}

Quat math::normalize(Quat rotation) noexcept {
  const auto [x, y, z, w] = rotation;
  const double size = length_of(x, y, z, w);
  return size == 0 ? Quat{} : Quat{divided(x, size), divided(y, size), divided(z, size), divided(w, size)};
}

Quat math::rotation_about(Vec3 axis, float angle) noexcept {
  if (axis == Vec3{}) return {};
  const Vec3 unit = normalize(axis);
  const float sine = sin(angle / 2);
  return {unit.x * sine, unit.y * sine, unit.z * sine, cos(angle / 2)};
}

Quat math::rotation_between(Vec3 from, Vec3 to) noexcept {
  const Vec3 start = normalize(from);
  const Vec3 end = normalize(to);
  const Vec3 axis = cross_of(start, end);
  const float cosine = dot_of(start, end);
  if (cosine >= 0 || length(axis) > 1e-4F) return rotation_about(axis, atan2(length(axis), cosine));
  // Between opposite directions, any axis at right angles to them will do.
  return rotation_about(cross_of(start, std::abs(start.z) < 0.9F ? Vec3{0, 0, 1} : Vec3{1, 0, 0}), pi);
}

std::optional<GlobalTransform> math::inverse(const GlobalTransform& place) noexcept {
  const auto axis = [&](std::size_t column) { return axis_of(place, column); };
  const std::array rows{wide_cross(axis(1), axis(2)), wide_cross(axis(2), axis(0)), wide_cross(axis(0), axis(1))};
  const double determinant = wide_dot(rows[0], axis(0));
  // Rounding leaves a little volume between axes that lie in one plane.
  constexpr double flat = 1e-6;
  const double most_volume = double{length(axis(0))} * length(axis(1)) * length(axis(2));
  if (std::abs(determinant) <= flat * most_volume) return std::nullopt;
  GlobalTransform inverted;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t column = 0; column < 3; ++column)
      inverted.matrix[4 * column + row] = static_cast<float>(rows[row][column] / determinant);
    inverted.matrix[12 + row] = static_cast<float>(-wide_dot(rows[row], axis(3)) / determinant);
  }
  return inverted;
}

Vec3 math::lerp(Vec3 from, Vec3 to, float fraction) noexcept {
  const auto mix = [fraction](float a, float b) { return a == b ? a : a * (1 - fraction) + b * fraction; };
  return {mix(from.x, to.x), mix(from.y, to.y), mix(from.z, to.z)};
}

Quat math::slerp(Quat from, Quat to, float fraction) noexcept {
  // Rounding would change the bits of an object that rests, or has arrived.
  if (fraction == 0 || from == to) return from;
  if (fraction == 1) return to;
  const float cosine = from.x * to.x + from.y * to.y + from.z * to.z + from.w * to.w;
  // For close rotations the sines vanish, and a straight line is as good.
  const bool is_close = std::abs(cosine) > 0.9999F;
  const float angle = is_close ? 0 : acos(std::abs(cosine));
  const float a = is_close ? 1 - fraction : sin(angle * (1 - fraction));
  const float b = (is_close ? fraction : sin(angle * fraction)) * (cosine < 0 ? -1.0F : 1.0F);
  return normalize(Quat{from.x * a + to.x * b, from.y * a + to.y * b, from.z * a + to.z * b, from.w * a + to.w * b});
}

Transform math::lerp(const Transform& from, const Transform& to, float fraction) noexcept {
  return {lerp(from.translation, to.translation, fraction), slerp(from.rotation, to.rotation, fraction),
          lerp(from.scale, to.scale, fraction)};
}

GlobalTransform math::to_matrix(const Transform& local) noexcept {
  return std::bit_cast<GlobalTransform>(detail::to_global(local));
}

Quat detail::product(Quat second, Quat first) noexcept {
  const Quat& a = second;
  const Quat& b = first;
  return {(a.w * b.x + a.x * b.w) + (a.y * b.z - a.z * b.y), (a.w * b.y + a.y * b.w) + (a.z * b.x - a.x * b.z),
          (a.w * b.z + a.z * b.w) + (a.x * b.y - a.y * b.x), (a.w * b.w - a.x * b.x) - (a.y * b.y + a.z * b.z)};
}

Vec3 detail::product(Quat rotation, Vec3 vector) noexcept {
  const Vec3 axis{rotation.x, rotation.y, rotation.z};
  const Vec3 once = cross_of(axis, vector);
  const Vec3 twice = cross_of(axis, once);
  return {vector.x + 2 * (rotation.w * once.x + twice.x), vector.y + 2 * (rotation.w * once.y + twice.y),
          vector.z + 2 * (rotation.w * once.z + twice.z)};
}

Vec3 detail::product(const Transform& place, Vec3 point) noexcept { return product(math::to_matrix(place), point); }

Vec3 detail::product(const GlobalTransform& place, Vec3 point) noexcept {
  const auto row = [&m = place.matrix, point](std::size_t i) {
    return m[i] * point.x + m[4 + i] * point.y + m[8 + i] * point.z + m[12 + i];
  };
  return {row(0), row(1), row(2)};
}

GlobalTransform detail::product(const GlobalTransform& parent, const Transform& local) noexcept {
  return std::bit_cast<GlobalTransform>(compose(parent, local));
}

GlobalTransform detail::product(const GlobalTransform& second, const GlobalTransform& first) noexcept {
  const auto& a = second.matrix;
  const auto& b = first.matrix;
  GlobalTransform result;
  for (std::size_t column = 0; column < 16; column += 4) {
    for (std::size_t row = 0; row < 4; ++row) {
      result.matrix[column + row] =
          a[row] * b[column] + a[4 + row] * b[column + 1] + a[8 + row] * b[column + 2] + a[12 + row] * b[column + 3];
    }
  }
  return result;
}

Result<GlobalTransform> world_transform(const World& world, Entity entity) {
  if (!world.alive(entity)) return Error{.code = ErrorCode::stale_entity, .entity = entity};
  std::vector<const Transform*> upward;
  for (Entity next = entity; next; next = parent(world, next)) {
    if (const auto* const local = world.find<Transform>(next)) {
      upward.push_back(local);
    } else if (world.has<GlobalTransform>(next)) {
      return Error{
          .code = ErrorCode::hierarchy_broken, .entity = next, .component = std::string{type_of<Transform>.name}};
    }
  }
  if (upward.empty()) return GlobalTransform{};
  GlobalTransform place = math::to_matrix(*upward.back());
  for (auto local = upward.rbegin() + 1; local != upward.rend(); ++local) place = detail::product(place, **local);
  return place;
}

}  // namespace tock

#pragma once

#include <tock/core/math.hpp>
#include <tock/relations/transform.hpp>

#include <optional>

// The ordinary operations on vectors, rotations and transforms. Any thread may call them. The functions defined in this
// header are compiled with the game, and so need `tock::strict_fp` like the game's own arithmetic. The others give the
// same bits whatever the game's compiler flags, except for the bits of a NaN.
namespace tock {

namespace math {

[[nodiscard]] constexpr float dot(Vec3 a, Vec3 b) noexcept { return a.x * b.x + a.y * b.y + a.z * b.z; }
[[nodiscard]] constexpr Vec3 cross(Vec3 a, Vec3 b) noexcept {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
[[nodiscard]] float length(Vec3 vector) noexcept;
/// Returns the vector scaled to length 1. The zero vector is returned unchanged.
[[nodiscard]] Vec3 normalize(Vec3 vector) noexcept;
/// Removes the rounding drift of many multiplications. A quaternion of zeros gives no rotation.
[[nodiscard]] Quat normalize(Quat rotation) noexcept;

/// A counterclockwise rotation, as seen from the tip of the axis, which may have any length. The zero axis gives no
/// rotation.
[[nodiscard]] Quat rotation_about(Vec3 axis, float angle) noexcept;
/// The shortest rotation from one direction to another. Either vector may have any length, and a zero vector gives no
/// rotation.
[[nodiscard]] Quat rotation_between(Vec3 from, Vec3 to) noexcept;

[[nodiscard]] constexpr Quat inverse(Quat rotation) noexcept {
  return {-rotation.x, -rotation.y, -rotation.z, rotation.w};
}
/// Returns `std::nullopt` if a scale is zero, or if the axes lie in one plane up to rounding. The last row must be
/// 0 0 0 1, as it is after propagation.
[[nodiscard]] std::optional<GlobalTransform> inverse(const GlobalTransform& place) noexcept;

// These return `from` at a fraction of 0, and `to` at 1.

[[nodiscard]] Vec3 lerp(Vec3 from, Vec3 to, float fraction) noexcept;
/// Interpolates at constant speed, along the shorter arc.
[[nodiscard]] Quat slerp(Quat from, Quat to, float fraction) noexcept;
/// Uses `slerp` for the rotation.
[[nodiscard]] Transform lerp(const Transform& from, const Transform& to, float fraction) noexcept;

/// Returns the `GlobalTransform` that propagation gives an entity without a parent.
[[nodiscard]] GlobalTransform to_matrix(const Transform& local) noexcept;

}  // namespace math

namespace detail {
[[nodiscard]] Quat product(Quat second, Quat first) noexcept;
[[nodiscard]] Vec3 product(Quat rotation, Vec3 vector) noexcept;
[[nodiscard]] Vec3 product(const Transform& place, Vec3 point) noexcept;
[[nodiscard]] Vec3 product(const GlobalTransform& place, Vec3 point) noexcept;
[[nodiscard]] GlobalTransform product(const GlobalTransform& parent, const Transform& local) noexcept;
[[nodiscard]] GlobalTransform product(const GlobalTransform& second, const GlobalTransform& first) noexcept;
}  // namespace detail

// The operators are templates, so that any which a game has written for these types take precedence.

template <class = void>
[[nodiscard]] constexpr Vec3 operator+(const Vec3& a, const Vec3& b) noexcept {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
template <class = void>
[[nodiscard]] constexpr Vec3 operator-(const Vec3& a, const Vec3& b) noexcept {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
template <class = void>
[[nodiscard]] constexpr Vec3 operator-(const Vec3& a) noexcept {
  return {-a.x, -a.y, -a.z};
}
template <class = void>
[[nodiscard]] constexpr Vec3 operator*(const Vec3& a, float factor) noexcept {
  return {a.x * factor, a.y * factor, a.z * factor};
}
template <class = void>
[[nodiscard]] constexpr Vec3 operator*(float factor, const Vec3& a) noexcept {
  return a * factor;
}
template <class = void>
[[nodiscard]] constexpr Vec3 operator/(const Vec3& a, float divisor) noexcept {
  return {a.x / divisor, a.y / divisor, a.z / divisor};
}

template <class = void>
constexpr Vec3& operator+=(Vec3& a, const Vec3& b) noexcept {
  return a = a + b;
}
template <class = void>
constexpr Vec3& operator-=(Vec3& a, const Vec3& b) noexcept {
  return a = a - b;
}
template <class = void>
constexpr Vec3& operator*=(Vec3& a, float factor) noexcept {
  return a = a * factor;
}
template <class = void>
constexpr Vec3& operator/=(Vec3& a, float divisor) noexcept {
  return a = a / divisor;
}

/// Rotates by `first`, and then by `second`.
template <class = void>
[[nodiscard]] Quat operator*(const Quat& second, const Quat& first) noexcept {
  return detail::product(second, first);
}
/// Rotates a vector.
template <class = void>
[[nodiscard]] Vec3 operator*(const Quat& rotation, const Vec3& vector) noexcept {
  return detail::product(rotation, vector);
}
/// Transforms a point from an entity's local space to its parent's space.
template <class = void>
[[nodiscard]] Vec3 operator*(const Transform& place, const Vec3& point) noexcept {
  return detail::product(place, point);
}
/// Transforms a point from an entity's local space to world space.
template <class = void>
[[nodiscard]] Vec3 operator*(const GlobalTransform& place, const Vec3& point) noexcept {
  return detail::product(place, point);
}
/// Returns the `GlobalTransform` that propagation gives a child.
template <class = void>
[[nodiscard]] GlobalTransform operator*(const GlobalTransform& parent, const Transform& local) noexcept {
  return detail::product(parent, local);
}
/// Applies `first`, and then `second`.
template <class = void>
[[nodiscard]] GlobalTransform operator*(const GlobalTransform& second, const GlobalTransform& first) noexcept {
  return detail::product(second, first);
}

}  // namespace tock

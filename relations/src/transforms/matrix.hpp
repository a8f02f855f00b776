#pragma once

#include <tock/relations/transform.hpp>

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>

// The order of this arithmetic is part of `simulation_version`. A source that includes it needs `tock_use_strict_fp`.
// That turns GCC's vectorisers off, so the arithmetic is written in vectors by hand.
namespace tock::detail {

#if defined(__GNUC__)

using Float4 = float __attribute__((vector_size(16)));

inline bool has_nan(Float4 values) noexcept {
  // An array in place of this vector would go through the stack.
  using Halves = std::uint64_t __attribute__((vector_size(16)));
  // NOLINTNEXTLINE(misc-redundant-expression): only a NaN differs from itself.
  const auto halves = std::bit_cast<Halves>(values != values);
  return (halves[0] | halves[1]) != 0;
}

#else

struct Float4 {
  std::array<float, 4> lanes;

  float operator[](std::size_t lane) const noexcept { return lanes[lane]; }
  friend Float4 operator+(Float4 a, Float4 b) noexcept { return {a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]}; }
  friend Float4 operator-(Float4 a, Float4 b) noexcept { return {a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]}; }
  friend Float4 operator*(Float4 a, Float4 b) noexcept { return {a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]}; }
};

inline bool has_nan(Float4 values) noexcept { return std::isnan(values[0] + values[1] + values[2] + values[3]); }

#endif

/// Two lanes of `first`, and then two of `second`.
template <int A, int B, int C, int D>
Float4 shuffle(Float4 first, Float4 second) noexcept {
#if defined(__GNUC__) && !defined(__clang__)
  using Lanes = int __attribute__((vector_size(16)));
  return __builtin_shuffle(first, second, Lanes{A, B, 4 + C, 4 + D});
#else
  return Float4{first[A], first[B], second[C], second[D]};
#endif
}

/// Three lanes in another order. The fourth repeats the third, so it raises no floating-point exception of its own.
template <int A, int B, int C>
Float4 pick(Float4 values) noexcept {
  return shuffle<A, B, C, C>(values, values);
}

/// The sign and payload of a computed NaN depend on the processor, and on the order in which the compiler happens to
/// put the operands. So every NaN is stored as the same one.
inline float with_canonical_nan(float value) noexcept {
  return std::isnan(value) ? std::bit_cast<float>(std::uint32_t{0x7fc00000}) : value;
}

/// The rotation and scale of a local transform as a 3 by 3 matrix, by its diagonals. Lane `i` is in column `i`.
struct Diagonals {
  Float4 main;   ///< Rows 0, 1, 2.
  Float4 below;  ///< Rows 1, 2, 0.
  Float4 above;  ///< Rows 2, 0, 1.
};

inline Diagonals diagonals_of(const Transform& local) noexcept {
  const auto q = std::bit_cast<Float4>(local.rotation);
  const Float4 twice = q + q;
  const Float4 scale{local.scale.x, local.scale.y, local.scale.z, local.scale.z};
  const Float4 squares = q * twice;                               // 2xx, 2yy, 2zz
  const Float4 mixed = pick<0, 1, 0>(q) * pick<1, 2, 2>(twice);   // 2xy, 2yz, 2xz
  const Float4 with_w = pick<3, 3, 3>(q) * pick<2, 0, 1>(twice);  // 2wz, 2wx, 2wy
  return {(Float4{1, 1, 1, 1} - (pick<1, 0, 0>(squares) + pick<2, 2, 1>(squares))) * scale, (mixed + with_w) * scale,
          pick<2, 0, 1>(mixed - with_w) * scale};
}

/// The columns of a local transform, without the last row of 0 0 0 1.
inline std::array<Vec3, 4> columns_of(const Transform& local) noexcept {
  const auto [main, below, above] = diagonals_of(local);
  return {
      {{main[0], below[0], above[0]}, {above[1], main[1], below[1]}, {below[2], above[2], main[2]}, local.translation}};
}

/// The bytes of a `GlobalTransform`. In that type the compiler would take the vectors apart.
using Columns = std::array<Float4, 4>;

inline Float4 with_canonical_nans(Float4 values) noexcept {
  return Float4{with_canonical_nan(values[0]), with_canonical_nan(values[1]), with_canonical_nan(values[2]),
                with_canonical_nan(values[3])};
}

inline Columns to_columns(Float4 a, Float4 b, Float4 c, Float4 d) noexcept {
  // A NaN in any term makes the sum a NaN. Infinities may too, and then no value changes.
  if (has_nan((a + b) + (c + d))) [[unlikely]]
    return {with_canonical_nans(a), with_canonical_nans(b), with_canonical_nans(c), with_canonical_nans(d)};
  return {a, b, c, d};
}

/// Lane `Lane` of each of the three, and a zero. Each step is one shuffle instruction.
template <int Lane>
Float4 column_from(Float4 x, Float4 y, Float4 z) noexcept {
  const Float4 top = shuffle<Lane, Lane, Lane, Lane>(x, y);
  const Float4 bottom = shuffle<Lane, Lane, 0, 0>(z, Float4{});
  return shuffle<0, 2, 0, 2>(top, bottom);
}

inline Columns to_global(const Transform& local) noexcept {
  const auto [main, below, above] = diagonals_of(local);
  return to_columns(column_from<0>(main, below, above), column_from<1>(above, main, below),
                    column_from<2>(below, above, main),
                    Float4{local.translation.x, local.translation.y, local.translation.z, 1});
}

inline Columns compose(const GlobalTransform& parent, const Transform& local) noexcept {
  const std::array<Vec3, 4> own = columns_of(local);
  const auto column = [&parent](std::size_t index) {
    Float4 values;
    std::memcpy(&values, &parent.matrix[4 * index], sizeof values);
    return values;
  };
  const auto times = [&column](const Vec3& v) {
    return column(0) * Float4{v.x, v.x, v.x, v.x} + column(1) * Float4{v.y, v.y, v.y, v.y} +
           column(2) * Float4{v.z, v.z, v.z, v.z};
  };
  return to_columns(times(own[0]), times(own[1]), times(own[2]), times(local.translation) + column(3));
}

}  // namespace tock::detail

#pragma once

#include <tock/relations/transform.hpp>

#include <array>
#include <cstddef>

// The order of this arithmetic is part of `simulation_version`. The build turns off fused multiply-add.
namespace tock::detail {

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

inline GlobalTransform to_global(const Transform& local) noexcept {
  const auto [a, b, c, t] = columns_of(local);
  return {{a.x, a.y, a.z, 0, b.x, b.y, b.z, 0, c.x, c.y, c.z, 0, t.x, t.y, t.z, 1}};
}

inline GlobalTransform compose(const GlobalTransform& parent, const Transform& local) noexcept {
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

}  // namespace tock::detail

#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace tock::detail {

/// Makes sure that growing to `size` cannot throw. Unlike `reserve` alone, it stays cheap when called at every step.
template <class T, class Allocator>
void reserve_for(std::vector<T, Allocator>& vector, std::size_t size) {
  if (size > vector.capacity()) vector.reserve(std::max(size, 2 * vector.capacity()));
}

/// Keeps all elements, and room for `capacity`, which is no fewer.
template <class Vector>
void shrink_capacity_to(Vector& vector, std::size_t capacity) {
  Vector smaller{vector.get_allocator()};
  smaller.reserve(capacity);
  smaller.assign(vector.begin(), vector.end());
  smaller.swap(vector);
}

/// Gives back the capacity beyond the first `size` elements, and drops the others.
template <class Vector>
void shrink_to(Vector& vector, std::size_t size) {
  const auto end = vector.begin() + static_cast<std::ptrdiff_t>(std::min(size, vector.size()));
  Vector{vector.begin(), end, vector.get_allocator()}.swap(vector);
}

}  // namespace tock::detail

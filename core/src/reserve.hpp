#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace tock::detail {

/// Makes sure that growing to `size` cannot throw. Unlike `reserve` alone, it stays cheap when called at every step.
template <class T>
void reserve_for(std::vector<T>& vector, std::size_t size) {
  if (size > vector.capacity()) vector.reserve(std::max(size, 2 * vector.capacity()));
}

}  // namespace tock::detail

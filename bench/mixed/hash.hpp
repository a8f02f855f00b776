// Random numbers without state, so that no result depends on the order in which a library visits entities.
#pragma once

#include "scenario.hpp"

#include <numeric>
#include <utility>
#include <vector>

namespace bench::mixed {

TOCK_BENCH_INLINE u32 hash(u32 a, u32 b = 0) {
  const u64 x = ((u64{a} << 32 | b) + 1) * 0x9e3779b97f4a7c15;
  return u32((x ^ x >> 29) * 0xbf58476d1ce4e5b9 >> 32);
}

/// The integers in `[0, count)`, shuffled.
inline std::vector<u32> permutation(u32 count) {
  std::vector<u32> order(count);
  std::iota(order.begin(), order.end(), 0);
  for (u32 i = count; i > 1; --i) std::swap(order[i - 1], order[hash(i, 77) % i]);
  return order;
}

}  // namespace bench::mixed

// A small integer for each type, so that the peers' adapters find a pool or a query without a hash lookup.
#pragma once

#include <stdexcept>

namespace bench::mixed {

inline constexpr int max_type_slots = 1024;

inline int next_type_slot() {
  static int used = 0;
  if (used == max_type_slots) throw std::length_error{"raise max_type_slots"};
  return used++;
}

template <class... T>
inline const int type_slot = next_type_slot();

}  // namespace bench::mixed

// What every workload needs.
#pragma once

#include "../components.hpp"
#include "../hash.hpp"
#include "../scenario.hpp"

#include <bit>
#include <memory>
#include <type_traits>
#include <utility>

namespace bench::mixed {

// Defined here, out of the tables' sight, so that only a library's own source files compile its scenarios.
template <class ScenarioType>
std::unique_ptr<Scenario> Factory<ScenarioType>::make(const Setup& setup) {
  return std::make_unique<ScenarioType>(setup);
}

template <int Value>
using Constant = std::integral_constant<int, Value>;

template <class Body, int... Index>
TOCK_BENCH_INLINE void with_constant_among(std::integer_sequence<int, Index...> /*all*/, u32 which, Body& body) {
  ((which == Index ? body(Constant<Index>{}) : void()), ...);
}

/// Calls `body(Constant<which>{})`, so that a run-time index in `[0, Count)` can choose a type.
template <int Count, class Body>
TOCK_BENCH_INLINE void with_constant(u32 which, Body body) {
  with_constant_among(std::make_integer_sequence<int, Count>{}, which, body);
}

template <class T>
u32 hash_of(const T& component) {
  if constexpr (requires { component.value; }) {
    return hash(component.value, sizeof(T));
  } else if constexpr (requires { component.words; }) {
    u32 result = 0;
    for (const u32 word : component.words) result = hash(word, result);
    return result;
  } else {
    return hash(std::bit_cast<u32>(component.x), std::bit_cast<u32>(component.y));
  }
}

/// A digest of every `T` in the world.
template <class T, class World>
u64 digest_of(World& world) {
  u64 sum = 0;
  world.template each<T>([&](auto /*entity*/, const T& component) { sum += hash_of(component); });
  return sum;
}

/// Like `digest_of`, and also tells which keyed entity has each value.
template <class T, class World>
u64 digest_by_key(World& world) {
  const auto keys = world.template lookup<Key>();
  u64 sum = 0;
  world.template each<T>([&](auto entity, const T& component) {
    const Key* key = keys.find(entity);
    sum += hash(hash_of(component), key != nullptr ? key->index + 1 : 0);
  });
  return sum;
}

}  // namespace bench::mixed

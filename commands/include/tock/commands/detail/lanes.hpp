#pragma once

#include <tock/core/detail/row_loop.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace tock::detail {

inline constexpr std::size_t default_grain = 1024;
inline constexpr std::size_t max_lanes = 128;

/// How many lanes a number of rows is cut into. The thread count plays no part.
constexpr std::size_t lane_count(std::size_t rows, std::size_t grain) noexcept {
  const std::size_t lanes = rows / grain + (rows % grain != 0 ? 1 : 0);
  return lanes < max_lanes ? lanes : max_lanes;
}

/// The first row of a lane, or the number of rows if `lane` is `lanes`.
constexpr std::size_t lane_start(std::size_t rows, std::size_t lanes, std::size_t lane) noexcept {
  return static_cast<std::size_t>(std::uint64_t{rows} * lane / lanes);
}

template <class Peek, class... Uses>
constexpr bool sees_other_lanes() {
  using Seen = typename Peek::Component;
  return Peek::reach == Reach::any_entity &&
         ((Uses::writes && Uses::reach != Reach::resource &&
           (std::is_same_v<Seen, Everything> || std::is_same_v<Seen, typename Uses::Component>)) ||
          ...);
}

template <class... Uses>
constexpr void check_uses_in_lanes(TypeList<Uses...> /*uses*/) {
  static_assert(!((Uses::writes && Uses::reach == Reach::resource) || ...),
                "tock: lanes would race. A per-entity system takes only Resource<const T>");
  constexpr bool writes_others = ((Uses::writes && Uses::reach == Reach::any_entity) || ...);
  static_assert(
      !writes_others,
      "tock: lanes would race. A per-entity system writes only its own entity: make the Lookup or Query const");
  static_assert(writes_others || !(sees_other_lanes<Uses, Uses...>() || ...),
                "tock: lanes would race. A per-entity system cannot look up a component that it writes, nor take the "
                "World if it writes any");
}

/// Refuses a function that could not run on several lanes at once.
template <class Function>
constexpr void check_lane_safety() {
  static_assert(Signature<Function>::is_const,
                "tock: lanes would race. A per-entity system cannot be a mutable lambda");
  check_uses_in_lanes(typename RowLoop<ParametersOf<Function>>::Uses{});
}

}  // namespace tock::detail

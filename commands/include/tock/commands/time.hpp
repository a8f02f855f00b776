#pragma once

#include <tock/core/detail/parameter.hpp>
#include <tock/core/structure.hpp>

#include <cstdint>

namespace tock {

/// As a parameter: where the game's clock stands. It conflicts with nothing.
struct Time {
  std::uint64_t tick;  ///< The number of this tick, from zero.
  float step;          ///< The seconds of game time that it stands for.
  bool rerun;          ///< See `World::is_rerun`.
};

/// A run condition that holds in the ticks whose number is a multiple of `period`. With zero it never holds.
[[nodiscard]] inline auto every(std::uint64_t period) noexcept {
  return [period](Time time) { return period != 0 && time.tick % period == 0; };
}

template <>
struct detail::SystemParam<Time> : FixedParameter<Time> {
  explicit SystemParam(const Site& site) noexcept
      : FixedParameter{{site.chunk.view->tick, site.chunk.view->time_step, site.chunk.view->is_rerun()}} {}
};

}  // namespace tock

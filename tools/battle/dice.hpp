#pragma once

#include <tock/tock.hpp>

#include <array>
#include <cstdint>

namespace battle {

/// Random numbers for one entity in one tick. A shared generator would deal them in the order that threads arrive, and
/// the standard distributions differ between libraries.
class Dice {
 public:
  Dice(const tock::World& world, tock::Entity entity)
      : state_{tock::stable_hash(std::array{entity}, world.seed() * odd_step + world.tick())} {}

  /// From zero up to `bound`, without it.
  std::uint32_t below(std::uint64_t bound) noexcept {
    state_ = state_ * multiplier + odd_step;
    return static_cast<std::uint32_t>((state_ >> 32U) * bound >> 32U);
  }

  /// Between `-reach` and `reach`.
  float within(float reach) noexcept { return (static_cast<float>(below(2001)) / 1000 - 1) * reach; }

 private:
  static constexpr std::uint64_t multiplier = 6364136223846793005U;
  static constexpr std::uint64_t odd_step = 0x9e3779b97f4a7c15U;

  std::uint64_t state_;
};

}  // namespace battle

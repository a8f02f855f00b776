#pragma once

#include <cstdint>
#include <memory>
#include <span>

namespace bench::game {

/// A small game whose own code is compiled without optimisation, as for a debugger. The library is still optimised.
/// Unit `i` starts at x = i, and each `move` adds one to that.
class DebugGame {
 public:
  DebugGame() = default;
  DebugGame(const DebugGame&) = delete;
  DebugGame& operator=(const DebugGame&) = delete;
  virtual ~DebugGame() = default;

  /// Runs a system that adds each unit's velocity to its position.
  virtual void move() = 0;
  /// Looks up each of these units by its id, and returns the sum of their x.
  [[nodiscard]] virtual std::uint64_t sum_of(std::span<const std::uint32_t> units) const = 0;
};

[[nodiscard]] std::unique_ptr<DebugGame> make_tock_debug_game(std::uint32_t units);
[[nodiscard]] std::unique_ptr<DebugGame> make_flecs_debug_game(std::uint32_t units);

}  // namespace bench::game

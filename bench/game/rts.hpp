// A lockstep real-time strategy game, written from the manual and not tuned. Two armies march, fight and are
// reinforced.
#pragma once

#include <tock/tock.hpp>

#include <cstdint>
#include <span>
#include <string>

namespace bench::game {

inline constexpr std::uint32_t unit_count = 20'000;
inline constexpr std::uint32_t usual_scenery = 5'000;

/// What a player does in a tick. It is never the same twice in a row, so each guess of it is wrong.
[[nodiscard]] std::string input_of(tock::PlayerId player, std::uint64_t tick);

class Rts {
 public:
  /// Plays until the fighting has begun.
  explicit Rts(std::uint32_t scenery);

  /// Runs one tick.
  void step(std::span<const tock::PlayerInput> inputs);
  /// Runs one tick with both players' true inputs.
  void step();

  /// Throws unless the armies are whole and every part of the game has been in play.
  void check_battle() const;

  tock::World world{{.seed = 1}};

 private:
  tock::Schedule schedule_;
};

}  // namespace bench::game

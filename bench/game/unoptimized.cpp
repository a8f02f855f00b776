// Iteration and lookups in a game that is being debugged, beside flecs's C++ interface.
#include "../inputs.hpp"
#include "../results.hpp"
#include "benchmarks.hpp"
#include "debug_game.hpp"

#include <numeric>
#include <string>
#include <vector>

namespace bench::game {
namespace {

constexpr u32 count = 100'000;

/// Knows what the game's sum must be.
class CheckedGame {
 public:
  explicit CheckedGame(std::unique_ptr<DebugGame> game) : game_{std::move(game)}, units_(count) {
    std::iota(units_.begin(), units_.end(), 0U);
    units_ = shuffled(std::move(units_));
  }

  void move() {
    game_->move();
    expected_ += count;
  }

  void look_up_all() const { check(game_->sum_of(units_) == expected_, "positions"); }

 private:
  std::unique_ptr<DebugGame> game_;
  std::vector<u32> units_;
  u64 expected_ = u64{count} * (count - 1) / 2;
};

void add_comparison(const std::string& name, void (*work)(CheckedGame&)) {
  add_benchmark(name, [name, work] {
    CheckedGame tock{make_tock_debug_game(count)};
    CheckedGame flecs{make_flecs_debug_game(count)};
    results().push_back(by_turns(name, count, [&] { work(tock); }, "flecs at -O0", [&] { work(flecs); }, 1.5));
    tock.look_up_all();
    flecs.look_up_all();
  });
}

}  // namespace

void register_unoptimized_benchmarks() {
  add_comparison("game/unoptimized_iterate", [](CheckedGame& game) { game.move(); });
  add_comparison("game/unoptimized_lookup", [](CheckedGame& game) { game.look_up_all(); });
}

}  // namespace bench::game

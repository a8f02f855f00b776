// Compiled without optimisation. The components are its own, so no optimised file has made their templates.
#include <tock/tock.hpp>

#include "debug_game.hpp"

#include <vector>

namespace bench::game {
namespace {

struct Place {
  float x, y;
};
struct Speed {
  float x, y;
};

class TockGame final : public DebugGame {
 public:
  explicit TockGame(std::uint32_t units) {
    for (std::uint32_t i = 0; i < units; ++i) ids_.push_back(world_.spawn(Place{float(i), 0}, Speed{1, 2}).value());
    schedule_.each("move", [](Place& place, const Speed& speed) {
      place.x += speed.x;
      place.y += speed.y;
    });
  }

  void move() override { schedule_.run(world_); }

  [[nodiscard]] std::uint64_t sum_of(std::span<const std::uint32_t> units) const override {
    // Plain pointers keep the standard library's unoptimised calls out of the time.
    const tock::Entity* const ids = ids_.data();
    const std::uint32_t* const end = units.data() + units.size();
    std::uint64_t sum = 0;
    for (const std::uint32_t* unit = units.data(); unit != end; ++unit)
      sum += std::uint64_t(world_.find<Place>(ids[*unit])->x);
    return sum;
  }

 private:
  tock::World world_;
  tock::Schedule schedule_;
  std::vector<tock::Entity> ids_;
};

}  // namespace

std::unique_ptr<DebugGame> make_tock_debug_game(std::uint32_t units) { return std::make_unique<TockGame>(units); }

}  // namespace bench::game

// Compiled without optimisation. The components are its own, so no optimised file has made their templates.
#define FLECS_NO_HTTP
#define FLECS_NO_REST
#include <flecs.h>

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

class FlecsGame final : public DebugGame {
 public:
  explicit FlecsGame(std::uint32_t units) {
    for (std::uint32_t i = 0; i < units; ++i) ids_.push_back(world_.entity().set(Place{float(i), 0}).set(Speed{1, 2}));
    world_.system<Place, const Speed>().each([](Place& place, const Speed& speed) {
      place.x += speed.x;
      place.y += speed.y;
    });
  }

  void move() override { world_.progress(); }

  [[nodiscard]] std::uint64_t sum_of(std::span<const std::uint32_t> units) const override {
    // Plain pointers keep the standard library's unoptimised calls out of the time.
    const flecs::entity* const ids = ids_.data();
    const std::uint32_t* const end = units.data() + units.size();
    std::uint64_t sum = 0;
    for (const std::uint32_t* unit = units.data(); unit != end; ++unit)
      sum += std::uint64_t(ids[*unit].try_get<Place>()->x);
    return sum;
  }

 private:
  flecs::world world_;
  std::vector<flecs::entity> ids_;
};

}  // namespace

std::unique_ptr<DebugGame> make_flecs_debug_game(std::uint32_t units) { return std::make_unique<FlecsGame>(units); }

}  // namespace bench::game

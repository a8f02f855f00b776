#include "support/job_systems.hpp"

#include "battle/battle.hpp"
#include "battle/components.hpp"

namespace test {
namespace {

struct Battle {
  Battle(std::uint32_t population, std::uint64_t seed, Executor threads)
      : executor{std::move(threads)}, world{{.seed = seed}}, schedule{battle::make_schedule()} {
    battle::set_up(world, population);
  }

  std::uint64_t checksum_after(int ticks) {
    for (int tick = 0; tick < ticks; ++tick) schedule.run(world, executor);
    return world.checksum().value();
  }

  Executor executor;
  World world;
  Schedule schedule;
};

}  // namespace

TEST_CASE("the battle depends on its seed and not on the thread count") {
  const std::uint64_t expected = Battle{5000, 1, Executor{1}}.checksum_after(80);
  CHECK(Battle{5000, 1, eager(Executor{8})}.checksum_after(80) == expected);
  CHECK(Battle{5000, 1, unruly(Executor{3}, true)}.checksum_after(80) == expected);
  CHECK(Battle{5000, 2, Executor{1}}.checksum_after(80) != expected);
}

TEST_CASE("the battle holds its population, and everything in it happens") {
  constexpr std::uint32_t population = 2000;
  Battle game{population, 1, Executor{1}};
  bool captured = false;
  bool aimless = false;
  bool debris = false;
  for (int tick = 0; tick < 600; ++tick) {
    REQUIRE(game.schedule.run(game.world).warnings().empty());
    REQUIRE(game.world.size() > population * 9 / 10);
    REQUIRE(game.world.size() < population * 12 / 10);
    game.world.each(
        [&](const battle::Ship&, const tock::Children& aboard) { captured = captured || aboard.size() > 4; });
    game.world.each([&](const battle::Missile&, tock::Without<battle::AimsAt>) { aimless = true; });
    game.world.each([&](battle::Debris) { debris = true; });
  }
  CHECK((captured && aimless && debris && game.world.get_resource<battle::Loot>()->worth > 0));
}

TEST_CASE("the battle never comes to rest") {
  Battle game{300, 1, Executor{1}};
  game.checksum_after(2000);
  std::uint64_t despawns = 0;
  for (int tick = 0; tick < 200; ++tick) despawns += game.schedule.run(game.world).commands().despawn;
  CHECK(despawns > 500);
}

}  // namespace test

// A game's own test that it is deterministic, and can be rolled back.
#include <tock/tock.hpp>

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#else
#include <catch2/catch.hpp>
#endif

namespace meadow {

struct Rabbit { int food; };
struct Rain { int amount; };
TOCK_COMPONENT(Rabbit, food);
TOCK_COMPONENT(Rain, amount);

void set_up(tock::World& world, tock::Schedule& schedule) {
  for (int i = 0; i < 200; ++i) world.spawn(Rabbit{i % 20}).value();
  schedule.each("graze", [](Rabbit& rabbit, tock::EventReader<Rain> rain, tock::Random& random) {
    rabbit.food += random.between(-2, 1);
    for (const Rain& shower : rain) rabbit.food += shower.amount;
  });
  schedule.each("breed", [](tock::Entity self, Rabbit& rabbit, tock::Commands& commands) {
    if (rabbit.food < 0) commands.despawn(self);
    if (rabbit.food > 20) commands.spawn(Rabbit{rabbit.food /= 2});
  }).grain(16);  // a small world needs a small grain to have lanes at all
}

void before_tick(tock::World& world) {
  if (world.tick() % 5 == 0) tock::input(world, Rain{3}).value();
}

TEST_CASE("the meadow is deterministic") {
  const tock::DeterminismReport report = tock::check_determinism(&set_up, &before_tick, {.ticks = 50}).value();
  INFO(report.message());
  CHECK(report.all_agree());
}

}  // namespace meadow

// Records a game with a bug in it, plays the log back, and lets verification find the bug.
#include <tock/tock.hpp>

#include <cstdio>

struct Gold { int coins; };
struct Raid { int loot; };
TOCK_COMPONENT(Gold, coins);
TOCK_COMPONENT(Raid, loot);

int raids_so_far = 0;  // The bug: state outside the world.

tock::Schedule make_schedule() {
  tock::Schedule schedule;
  schedule.add("plunder", [](tock::EventReader<Raid> raids, tock::Query<Gold> purses) {
    for (const Raid& raid : raids) {
      const int bonus = ++raids_so_far;
      purses.each([&](Gold& gold) { gold.coins += raid.loot + bonus; });
    }
  });
  return schedule;
}

int main() {
  tock::Schedule schedule = make_schedule();
  tock::World world;
  const tock::Entity pirate = world.spawn(Gold{0}).value();
  tock::Recording recording = tock::Recording::to_file(world, "game.log").value();
  while (world.tick() < 10) {
    if (world.tick() == 6) tock::input(world, Raid{100}).value();
    schedule.run(world);
  }
  recording.finish().value();

  tock::World other;
  schedule.declare(other).value();
  tock::Playback playback = tock::Playback::open("game.log").value();
  playback.seek(8).value();
  playback.load_into(other).value();
  std::printf("%d coins at tick 8\n", other.get<Gold>(pirate)->coins);

  const tock::Comparison outcome = tock::verify(other, "game.log", [&](tock::World& again) { schedule.run(again); }).value();
  if (outcome.difference) std::puts(outcome.difference->message().c_str());
}

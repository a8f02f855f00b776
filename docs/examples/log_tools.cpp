// Turns a player's log of inputs into a full log, replays its commands for a spectator, and reads it as a tool would.
#include <tock/tock.hpp>

#include <cstdio>

struct Gold { int coins; };
struct Raid { int loot; };
TOCK_COMPONENT(Gold, coins);
TOCK_COMPONENT(Raid, loot);

tock::Schedule make_schedule() {
  tock::Schedule schedule;
  schedule.add("plunder", [](tock::EventReader<Raid> raids, tock::Commands& commands) {
    for (const Raid& raid : raids) commands.spawn(Gold{raid.loot});
  });
  return schedule;
}

void play(tock::Schedule& schedule) {
  tock::World world;
  const tock::Recording recording = tock::Recording::to_file(world, "report.log", {.inputs_only = true}).value();
  while (world.tick() < 40) {
    if (world.tick() == 22) tock::input(world, Raid{100}).value();
    schedule.run(world);
  }
}

int main() {
  tock::Schedule schedule = make_schedule();
  play(schedule);

  tock::World world;
  world.declare<Gold>().value();
  schedule.declare(world).value();
  const auto step = [&](tock::World&) { schedule.run(world); };
  tock::seek_log(world, "report.log", 25, step).value();  // the world is now at tick 25
  tock::expand_log(world, "report.log", "full.log", {.from = 20, .to = 30}, step).value();

  tock::Playback log = tock::Playback::open("full.log").value();
  tock::World spectator;
  spectator.declare<Gold, Raid>().value();
  spectator.on<Gold>(tock::Hook::add, [] { std::puts("a chest appears"); }).value();
  do {
    tock::define_types(spectator, log.types()).value();  // those that the spectator has not declared
    log.replay_into(spectator).value();
  } while (log.next().value());

  log.seek(23).value();
  log.entries().each([](const tock::LogEntry& entry) { std::puts(to_string(entry).c_str()); });
  for (const tock::SavedGroup& group : log.state()->groups()) {
    for (const tock::SavedColumn& column : group.columns) {
      for (std::size_t row = 0; row < group.size(); ++row) std::puts(column[row].json().c_str());
    }
  }
}

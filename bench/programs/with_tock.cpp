// One small program in two libraries, for the time that it takes to compile.
#include <tock/tock.hpp>

#include <cstdio>

struct Position {
  float x, y;
};
struct Velocity {
  float x, y;
};
struct Fuse {
  int ticks;
};

int main() {
  tock::World world;
  for (int i = 0; i < 1000; ++i) world.spawn(Position{}, Velocity{1, 2}, Fuse{1 + i % 100}).value();

  tock::Schedule schedule;
  schedule.each("move", [](Position& at, const Velocity& speed) {
    at.x += speed.x;
    at.y += speed.y;
  });
  schedule.each("explode", [](tock::Entity ship, Fuse& fuse, tock::Commands& commands) {
    if (--fuse.ticks == 0) commands.despawn(ship);
  });

  for (int tick = 0; tick < 60; ++tick) schedule.run(world);
  std::printf("%zu ships are left\n", world.size());
}

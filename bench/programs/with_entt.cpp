// One small program in two libraries, for the time that it takes to compile.
#include <entt/entt.hpp>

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
  entt::registry registry;
  for (int i = 0; i < 1000; ++i) {
    const entt::entity ship = registry.create();
    registry.emplace<Position>(ship);
    registry.emplace<Velocity>(ship, 1.0F, 2.0F);
    registry.emplace<Fuse>(ship, 1 + i % 100);
  }

  for (int tick = 0; tick < 60; ++tick) {
    registry.view<Position, const Velocity>().each([](Position& at, const Velocity& speed) {
      at.x += speed.x;
      at.y += speed.y;
    });
    registry.view<Fuse>().each([&](entt::entity ship, Fuse& fuse) {
      if (--fuse.ticks == 0) registry.destroy(ship);
    });
  }
  std::printf("%zu ships are left\n", registry.view<Fuse>().size());
}

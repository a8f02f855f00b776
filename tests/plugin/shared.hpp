#pragma once

#include <tock/tock.hpp>

namespace shared {

struct Health {
  int points;
};
TOCK_COMPONENT(Health, points);

struct Burning {
  int ticks;
};
TOCK_COMPONENT(Burning, ticks);

struct Chilled {
  int ticks;
};
TOCK_COMPONENT(Chilled, ticks);

struct Nameless {
  int number;
};

}  // namespace shared

#if defined(__GNUC__)
[[gnu::visibility("default")]]
#endif
void install_plugin(tock::World& world, tock::Schedule& schedule, tock::Entity entity);

// Prints what a host sees of the plugin's work.
#include "shared.hpp"

#include <cstdio>

namespace {

struct Private {
  int number;
};

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape): that fails the test, as it should.
  struct Inner {
    int number;
  };
  tock::World world;
  const tock::Entity entity = world.spawn(shared::Health{1}, Private{20}, Inner{30}).value();
  tock::Schedule schedule;
  install_plugin(world, schedule, entity);
  int heard = 0;
  schedule.each("double", [](shared::Health& health) { health.points *= 2; });
  schedule.add("hear", [&](tock::EventReader<shared::Nameless> events) { heard = events[0].number; });
  schedule.run(world);
  std::printf("health %d, heard %d, private %d, inner %d, child %d, conflict %d\n",
              world.get<shared::Health>(entity).value().points, heard, world.get<Private>(entity).value().number,
              world.get<Inner>(entity).value().number,
              world.get<shared::Nameless>(tock::children(world, entity).front()).value().number,
              static_cast<int>(schedule.graphviz()->find("writes Health, then writes Health") != std::string::npos));
}

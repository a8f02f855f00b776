// A shared library with hidden visibility, so it has its own descriptor of every type.
#include "shared.hpp"

namespace {

struct Private {
  int number;
};

}  // namespace

void install_plugin(tock::World& world, tock::Schedule& schedule, tock::Entity entity) {
  struct Inner {
    int number;
  };
  world.insert(entity, Private{100}, Inner{300}).value();
  world.spawn(shared::Nameless{5}, tock::ChildOf{entity}).value();
  schedule.each("heal", [](shared::Health& health, const Private& own, tock::EventWriter<shared::Nameless> events) {
    health.points += own.number;
    events.send({health.points});
  });
}

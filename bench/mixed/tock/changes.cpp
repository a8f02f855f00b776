#include "../workloads/changes.hpp"
#include "world.hpp"

namespace bench::mixed {

template <>
class Changes<TockWorld> final : public ChangesBase<TockWorld> {
 public:
  explicit Changes(const Setup& setup) : ChangesBase{setup} {
    populate();
    world_.schedule.add("edit", [this](tock::Lookup<Hull> hulls) {
      for (const Entity entity : edited_) ++hulls.edit(entity)->value;
    });
    world_.schedule.each("react", [this](const Hull& hull, tock::Changed<Hull>) { seen_ += hull.value; });
    // The first tick sees every entity as changed.
    world_.tick();
  }
};

template struct Factory<Changes<TockWorld>>;

}  // namespace bench::mixed

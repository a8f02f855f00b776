#include "../workloads/changes.hpp"
#include "world.hpp"

#include <vector>

namespace bench::mixed {

/// A hook adds each edited entity to a list.
template <>
class Changes<FlecsWorld<FlecsVectors>> final : public ChangesBase<FlecsWorld<FlecsVectors>> {
 public:
  explicit Changes(const Setup& setup) : ChangesBase{setup} {
    world_.world.component<Hull>().on_set([this](flecs::entity entity, Hull& /*hull*/) { changed_.push_back(entity); });
    populate();
    world_.add_step([this] {
      const auto hulls = world_.lookup<Hull>();
      for (const Entity entity : edited_) {
        ++hulls.edit(entity).value;
        ecs_modified_id(world_.raw, entity, hulls.id);
      }
      for (const Entity entity : changed_) seen_ += hulls.find(entity)->value;
      changed_.clear();
    });
    world_.tick();
  }

 private:
  std::vector<Entity> changed_;
};

template struct Factory<Changes<FlecsWorld<FlecsVectors>>>;

}  // namespace bench::mixed

#include "../workloads/changes.hpp"
#include "world.hpp"

namespace bench::mixed {

/// A signal adds each edited entity to a set.
template <>
class Changes<EnttWorld> final : public ChangesBase<EnttWorld> {
 public:
  explicit Changes(const Setup& setup) : ChangesBase{setup} {
    populate();
    world_.pool<Hull>().on_update().connect<&Changes::note>(*this);
    world_.add_step([this] {
      auto& hulls = world_.pool<Hull>();
      for (const Entity entity : edited_) hulls.patch(entity, [](Hull& hull) { ++hull.value; });
      for (const Entity entity : changed_) seen_ += hulls.get(entity).value;
      changed_.clear();
    });
    world_.tick();
  }

 private:
  void note(entt::registry& /*registry*/, Entity entity) {
    if (!changed_.contains(entity)) changed_.push(entity);
  }

  entt::sparse_set changed_;
};

template struct Factory<Changes<EnttWorld>>;

}  // namespace bench::mixed

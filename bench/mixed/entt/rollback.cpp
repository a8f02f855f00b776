#include "../workloads/rollback.hpp"
#include "world.hpp"

#include <tuple>
#include <vector>

namespace bench::mixed {

/// Hand-written copies of the pools that change.
template <>
class SavedState<EnttWorld> {
 public:
  /// A game on EnTT would keep its scenery out of these copies, so none is made.
  static void add_scenery(EnttWorld& /*world*/, u32 /*count*/) {}

  void save(EnttWorld& world) {
    const auto& entities = world.registry.storage<Entity>();
    ids_.assign(entities.data(), entities.data() + entities.size());
    alive_ = entities.free_list();
    std::apply([&](auto&... copies) { (copies.save(world), ...); }, pools_);
  }

  void restore(EnttWorld& world) const {
    auto& entities = world.registry.storage<Entity>();
    entities.clear();
    for (const Entity entity : ids_) entities.generate(entity);
    entities.start_from(Entity(ids_.size()));
    entities.free_list(alive_);
    std::apply([&](const auto&... copies) { (copies.restore(world), ...); }, pools_);
  }

 private:
  using Entity = EnttWorld::Entity;

  template <class T>
  struct PoolCopy {
    void save(EnttWorld& world) {
      auto& pool = world.pool<T>();
      ids.assign(pool.data(), pool.data() + pool.size());
      values.assign(pool.rbegin(), pool.rend());
    }

    void restore(EnttWorld& world) const {
      auto& pool = world.pool<T>();
      pool.clear();
      pool.insert(ids.begin(), ids.end(), values.begin());
    }

    std::vector<Entity> ids;
    std::vector<T> values;
  };

  std::vector<Entity> ids_;
  std::size_t alive_ = 0;
  std::tuple<PoolCopy<Key>, PoolCopy<Pos>, PoolCopy<Vel>, PoolCopy<Part<0>>, PoolCopy<Flag>> pools_;
};

template struct Factory<Rollback<EnttWorld>>;

}  // namespace bench::mixed

#pragma once

#define ENTT_NO_MIXIN  // Signals only for the types that ask for them.
#include <entt/entity/mixin.hpp>
#include <entt/entity/registry.hpp>

#include "../scenario.hpp"
#include "../type_slot.hpp"

#include <iterator>
#include <utility>
#include <vector>

template <class T>
  requires(T::signals)
struct entt::storage_type<T, entt::entity> {
  using type = sigh_mixin<basic_storage<T>>;
};

namespace bench::mixed {

/// A registry with its pools at hand, a hand-written hierarchy, and the bulk operations for `RequestVectors`.
class EnttStore {
 public:
  using Entity = entt::entity;

  template <class... T>
  void use() {
    ((pools_[type_slot<T>] = &registry.storage<T>()), ...);
  }

  void use_hierarchy() {
    use<Links>();
    has_hierarchy_ = true;
  }

  template <class T>
  TOCK_BENCH_INLINE auto& pool() {
    return *static_cast<entt::storage_type_t<T>*>(pools_[type_slot<T>]);
  }

  TOCK_BENCH_INLINE Entity new_id() { return registry.create(); }

  template <class T>
  void insert_all(std::vector<Entity>& ids, std::vector<T>& values) {
    pool<T>().insert(ids.begin(), ids.end(), std::make_move_iterator(values.begin()));
  }

  template <class... T>
  void fill_all(std::vector<Entity>& ids, std::vector<T>&... values) {
    (insert_all(ids, values), ...);
  }

  template <class... T>
  void spawn_all(std::vector<Entity>& ids, std::vector<T>&... values) {
    registry.create(ids.begin(), ids.end());
    fill_all(ids, values...);
  }

  template <class T>
  void remove_all(std::vector<Entity>& ids) {
    pool<T>().remove(ids.begin(), ids.end());
  }

  /// The child must be new.
  void attach(Entity child, Entity parent) {
    auto& links = pool<Links>();
    Links& above = links.contains(parent) ? links.get(parent) : links.emplace(parent);
    links.emplace(child, Links{parent, none, std::exchange(above.first, child)});
  }

  /// The entities must have no parents. Their descendants are appended to `ids`, and destroyed too.
  void destroy_all(std::vector<Entity>& ids) {
    if (has_hierarchy_) append_descendants(ids);
    registry.destroy(ids.begin(), ids.end());
  }

  entt::registry registry;

 private:
  static constexpr Entity none = entt::null;
  struct Links {
    Entity parent = none, first = none, next = none;
  };

  void append_descendants(std::vector<Entity>& ids) {
    auto& links = pool<Links>();
    for (std::size_t i = 0; i < ids.size(); ++i) {
      if (!links.contains(ids[i])) continue;
      for (Entity child = links.get(ids[i]).first; child != none; child = links.get(child).next) ids.push_back(child);
    }
  }

  void* pools_[max_type_slots]{};
  bool has_hierarchy_ = false;
};

}  // namespace bench::mixed

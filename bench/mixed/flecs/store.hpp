#pragma once

#define FLECS_NO_HTTP
#define FLECS_NO_REST
#include <flecs.h>

#include "../scenario.hpp"
#include "../type_slot.hpp"

#include <type_traits>
#include <utility>
#include <vector>

namespace bench::mixed {

template <class T>
concept Sparse = T::sparse;

/// A flecs world with its component ids at hand, and the bulk operations for `RequestVectors`. It uses the C interface
/// where that is faster.
class FlecsStore {
 public:
  using Entity = ecs_entity_t;

  FlecsStore() = default;
  FlecsStore(const FlecsStore&) = delete;
  FlecsStore& operator=(const FlecsStore&) = delete;

  template <class... T>
  void use() {
    (use_one<T>(), ...);
  }
  void use_hierarchy() {}

  template <class T>
  TOCK_BENCH_INLINE ecs_id_t id() const {
    return ids_[type_slot<std::remove_const_t<T>>];
  }

  // flecs queues these calls between `ecs_defer_begin` and `ecs_defer_end`, and otherwise runs them at once.

  TOCK_BENCH_INLINE Entity new_id() const { return ecs_new(raw); }
  template <class T>
  TOCK_BENCH_INLINE void insert(Entity entity, T&& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      ecs_set_id(raw, entity, id<T>(), sizeof(T), &value);
    } else {
      flecs::entity{raw, entity}.set(static_cast<T&&>(value));
    }
  }
  template <class T>
  TOCK_BENCH_INLINE void remove(Entity entity) {
    ecs_remove_id(raw, entity, id<T>());
  }
  TOCK_BENCH_INLINE void destroy(Entity entity) const { ecs_delete(raw, entity); }
  TOCK_BENCH_INLINE void attach(Entity child, Entity parent) const {
    const EcsParent value{parent};
    ecs_set_id(raw, child, ecs_id(EcsParent), sizeof value, &value);
  }

  /// Moves each new entity straight to its final table.
  template <class... T>
  void fill_all(std::vector<Entity>& entities, std::vector<T>&... values) {
    ecs_table_t* table = table_of<T...>();
    for (std::size_t i = 0; i < entities.size(); ++i) {
      ecs_commit(raw, entities[i], ecs_record_find(raw, entities[i]), table, ecs_table_get_type(table), nullptr);
      ((edit<T>(entities[i]) = std::move(values[i])), ...);
    }
  }

  template <class... T>
  void spawn_all(std::vector<Entity>& entities, std::vector<T>&... values) {
    void* data[] = {values.data()...};
    ecs_bulk_desc_t bulk{};
    bulk.count = int(entities.size());
    bulk.data = data;
    int next = 0;
    ((bulk.ids[next++] = id<T>()), ...);
    ecs_bulk_init(raw, &bulk);
  }

  template <class T>
  void insert_all(std::vector<Entity>& entities, std::vector<T>& values) {
    for (std::size_t i = 0; i < entities.size(); ++i) insert(entities[i], std::move(values[i]));
  }

  template <class T>
  void remove_all(std::vector<Entity>& entities) {
    for (const Entity entity : entities) remove<T>(entity);
  }

  void destroy_all(std::vector<Entity>& entities) const {
    for (const Entity entity : entities) destroy(entity);
  }

  flecs::world world;
  ecs_world_t* raw = world;

 protected:
  template <class... T>
  ecs_table_t* table_of() {
    ecs_table_t* table = nullptr;
    ((table = ecs_table_add_id(raw, table, id<T>())), ...);
    return table;
  }

  template <class T>
  TOCK_BENCH_INLINE T& edit(Entity entity) {
    return *static_cast<T*>(ecs_get_mut_id(raw, entity, id<T>()));
  }

 private:
  template <class T>
  void use_one() {
    ids_[type_slot<T>] = world.component<T>().id();
    if constexpr (Sparse<T>) ecs_add_id(raw, id<T>(), EcsDontFragment);
  }

  ecs_id_t ids_[max_type_slots]{};
};

}  // namespace bench::mixed

#pragma once

#include "queues.hpp"
#include "store.hpp"

#include <functional>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

namespace bench::mixed {

/// flecs's adapter. `TockWorld` explains the members. Systems are cached queries in a list, which costs less than
/// flecs's pipeline.
template <class QueueType>
class FlecsWorld : public FlecsStore {
 public:
  using Queue = QueueType;

  template <class T>
  struct Lookup {
    TOCK_BENCH_INLINE T* find(Entity entity) const {
      // `ecs_get_id` is the quicker way to ask for a component that may be absent.
      return static_cast<T*>(const_cast<void*>(ecs_get_id(raw, entity, id)));
    }
    TOCK_BENCH_INLINE T& edit(Entity entity) const { return *static_cast<T*>(ecs_get_mut_id(raw, entity, id)); }

    ecs_world_t* raw;
    ecs_id_t id;
  };

  FlecsWorld() = default;
  ~FlecsWorld() { *is_closing_ = true; }

  TOCK_BENCH_INLINE static u64 to_bits(Entity entity) { return entity; }
  TOCK_BENCH_INLINE static Entity from_bits(u64 bits) { return bits; }

  template <class... T>
  TOCK_BENCH_INLINE Entity make(T&&... values) {
    ecs_table_t*& table = tables_[type_slot<void, T...>];
    if (table == nullptr) [[unlikely]]
      table = table_of<T...>();
    const Entity entity = ecs_new_w_table(raw, table);
    ((edit<T>(entity) = static_cast<T&&>(values)), ...);
    return entity;
  }

  template <class T>
  Lookup<T> lookup() {
    return {raw, id<T>()};
  }

  template <class... T, class Visit>
  void each(Visit visit) {
    if constexpr ((Sparse<T> || ...)) {
      world.each([&](flecs::entity entity, const T&... values) { visit(entity.id(), values...); });
    } else {
      each_table<const T...>([&](int count, const Entity* entities, const T*... columns) {
        for (int i = 0; i < count; ++i) visit(entities[i], columns[i]...);
      });
    }
  }

  /// Each tick calls `step()` once.
  void add_step(std::function<void()> step) { systems_.push_back(std::move(step)); }

  template <class... T, class Body>
  void add_system(Body body) {
    add_step([this, body] {
      each_table<T...>([&](int count, const Entity* /*entities*/, T*... columns) {
        for (int i = 0; i < count; ++i) body(columns[i]...);
      });
    });
  }

  template <class... T, class Body>
  void add_group_system(Body body) {
    add_system<T...>(body);
  }

  template <class... T, class Body>
  void add_recording_system(Body body) {
    add_step([this, body] {
      each_table<T...>([&](int count, const Entity* entities, T*... columns) {
        for (int i = 0; i < count; ++i) body(queue_, entities[i], columns[i]...);
      });
    });
  }

  // flecs also runs these hooks while it destroys the world, so what they touch then is shared with them.
  template <class T, class Hook>
  void on_destroy(Hook hook) {
    if constexpr (std::is_same_v<Queue, FlecsQueue>) {
      world.template component<T>().on_remove([this, hook, is_closing = is_closing_](T& value) {
        if (!*is_closing) hook(queue_, value);
      });
    } else {
      const auto destroyed = std::make_shared<std::vector<T>>();
      world.template component<T>().on_remove([destroyed](T& value) { destroyed->push_back(value); });
      after_flush_.emplace_back([this, hook, destroyed] {
        for (const T& value : *destroyed) hook(queue_, value);
        destroyed->clear();
        queue_.flush();
      });
    }
  }

  void tick() {
    queue_.begin();
    for (const auto& system : systems_) system();
    queue_.flush();
    for (const auto& step : after_flush_) step();
  }

 private:
  template <class... T>
  ecs_query_t* cached_query() {
    ecs_query_t*& query = queries_[type_slot<void, T...>];
    if (query == nullptr) {
      ecs_query_desc_t description{};
      int next = 0;
      ((description.terms[next++].id = id<T>()), ...);
      description.cache_kind = EcsQueryCacheAuto;
      query = ecs_query_init(raw, &description);
    }
    return query;
  }

  /// Calls `visit(count, entities, columns...)` for each table that matches.
  template <class... T, class Visit>
  void each_table(const Visit& visit) {
    ecs_iter_t it = ecs_query_iter(raw, cached_query<T...>());
    const auto visit_table = [&]<std::size_t... Field>(std::index_sequence<Field...>) {
      visit(it.count, it.entities, static_cast<T*>(ecs_field_w_size(&it, sizeof(T), Field))...);
    };
    while (ecs_query_next(&it)) visit_table(std::index_sequence_for<T...>{});
  }

  ecs_query_t* queries_[max_type_slots]{};
  ecs_table_t* tables_[max_type_slots]{};
  Queue queue_{*this};
  std::vector<std::function<void()>> systems_;
  std::vector<std::function<void()>> after_flush_;
  std::shared_ptr<bool> is_closing_ = std::make_shared<bool>(false);
};

}  // namespace bench::mixed

#pragma once

#include "../request_vectors.hpp"
#include "store.hpp"

#include <functional>
#include <memory>
#include <type_traits>
#include <vector>

namespace bench::mixed {

/// EnTT's adapter. `TockWorld` explains the members.
class EnttWorld : public EnttStore {
 public:
  using Queue = RequestVectors<EnttStore>;

  template <class T>
  struct Lookup {
    TOCK_BENCH_INLINE T* find(Entity entity) const { return pool->contains(entity) ? &pool->get(entity) : nullptr; }
    TOCK_BENCH_INLINE T& edit(Entity entity) const { return pool->get(entity); }

    entt::storage_type_t<T>* pool;
  };

  TOCK_BENCH_INLINE static u64 to_bits(Entity entity) { return u64(entity) + 1; }
  TOCK_BENCH_INLINE static Entity from_bits(u64 bits) { return Entity(bits - 1); }

  template <class... T>
  TOCK_BENCH_INLINE Entity make(T&&... values) {
    const Entity entity = new_id();
    (pool<T>().emplace(entity, static_cast<T&&>(values)), ...);
    return entity;
  }
  template <class T>
  TOCK_BENCH_INLINE void insert(Entity entity, T&& value) {
    pool<T>().emplace(entity, static_cast<T&&>(value));
  }
  template <class T>
  TOCK_BENCH_INLINE void remove(Entity entity) {
    pool<T>().remove(entity);
  }
  TOCK_BENCH_INLINE void destroy(Entity entity) { registry.destroy(entity); }

  template <class T>
  Lookup<T> lookup() {
    return {&pool<T>()};
  }

  template <class... T, class Visit>
  void each(Visit visit) {
    registry.view<const T...>().each([&](Entity entity, const T&... values) { visit(entity, values...); });
  }

  /// Each tick calls `step()` once.
  void add_step(std::function<void()> step) { systems_.push_back(std::move(step)); }

  template <class... T, class Body>
  void add_system(Body body) {
    add_step([this, body] { registry.view<T...>().each(body); });
  }

  template <class... T, class Body>
  void add_group_system(Body body) {
    add_step([body, group = registry.group<std::remove_const_t<T>...>()] { group.each(body); });
  }

  template <class... T, class Body>
  void add_recording_system(Body body) {
    add_step([this, body] {
      registry.view<T...>().each([&](Entity entity, T&... values) { body(queue_, entity, values...); });
    });
  }

  // The listener only copies the value, since the request vectors are being applied when it runs.
  template <class T, class Hook>
  void on_destroy(Hook hook) {
    const auto listener = std::make_shared<DestroyListener<T>>(DestroyListener<T>{this, {}});
    pool<T>().on_destroy().template connect<&DestroyListener<T>::note>(*listener);
    after_flush_.emplace_back([this, hook, listener] {
      for (const T& value : listener->destroyed) hook(queue_, value);
      listener->destroyed.clear();
      queue_.flush();
    });
  }

  void tick() {
    for (const auto& system : systems_) system();
    queue_.flush();
    for (const auto& step : after_flush_) step();
  }

 private:
  template <class T>
  struct DestroyListener {
    void note(entt::registry& /*registry*/, Entity entity) { destroyed.push_back(world->pool<T>().get(entity)); }

    EnttWorld* world;
    std::vector<T> destroyed;
  };

  Queue queue_{*this};
  std::vector<std::function<void()>> systems_;
  std::vector<std::function<void()>> after_flush_;
};

}  // namespace bench::mixed

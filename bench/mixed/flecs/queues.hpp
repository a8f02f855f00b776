// The two ways to defer work in flecs.
#pragma once

#include "../request_vectors.hpp"
#include "store.hpp"

namespace bench::mixed {

/// Hand-written request vectors, as for EnTT.
class FlecsVectors : public RequestVectors<FlecsStore> {
 public:
  using RequestVectors::RequestVectors;

  void begin() {}
};

/// flecs's own command queue.
class FlecsQueue {
 public:
  using Entity = FlecsStore::Entity;

  explicit FlecsQueue(FlecsStore& store) : store_{&store} {}

  void begin() { ecs_defer_begin(store_->raw); }
  void flush() { ecs_defer_end(store_->raw); }

  template <class... T>
  TOCK_BENCH_INLINE Entity make(T&&... values) {
    const Entity entity = store_->new_id();
    (store_->insert(entity, static_cast<T&&>(values)), ...);
    return entity;
  }
  template <class... T>
  TOCK_BENCH_INLINE void spawn(T&&... values) {
    make(static_cast<T&&>(values)...);
  }
  template <class... T>
  TOCK_BENCH_INLINE Entity make_child(Entity parent, T&&... values) {
    const Entity entity = make(static_cast<T&&>(values)...);
    store_->attach(entity, parent);
    return entity;
  }
  template <class T>
  TOCK_BENCH_INLINE void insert(Entity entity, T&& value) {
    store_->insert(entity, static_cast<T&&>(value));
  }
  template <class T>
  TOCK_BENCH_INLINE void remove(Entity entity) {
    store_->remove<T>(entity);
  }
  TOCK_BENCH_INLINE void destroy(Entity entity) { store_->destroy(entity); }

 private:
  FlecsStore* store_;
};

}  // namespace bench::mixed

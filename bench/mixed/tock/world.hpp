#pragma once

#include <tock/tock.hpp>

#include "../scenario.hpp"

#include <optional>
#include <stdexcept>
#include <string>

namespace bench::mixed {

/// Tock's adapter. The other libraries' adapters have the same members, which are explained here.
class TockWorld {
 public:
  using Entity = tock::Entity;

  /// Records deferred work.
  struct Queue {
    template <class... T>
    TOCK_BENCH_INLINE Entity make(T&&... values) {
      return commands.spawn(static_cast<T&&>(values)...);
    }
    template <class... T>
    TOCK_BENCH_INLINE void spawn(T&&... values) {
      commands.spawn(static_cast<T&&>(values)...);
    }
    template <class... T>
    TOCK_BENCH_INLINE Entity make_child(Entity parent, T&&... values) {
      return commands.spawn(static_cast<T&&>(values)..., tock::ChildOf{parent});
    }
    template <class T>
    TOCK_BENCH_INLINE void insert(Entity entity, T&& value) {
      commands.insert(entity, static_cast<T&&>(value));
    }
    template <class T>
    TOCK_BENCH_INLINE void remove(Entity entity) {
      commands.remove<T>(entity);
    }
    TOCK_BENCH_INLINE void destroy(Entity entity) { commands.despawn(entity); }

    tock::Commands& commands;
  };

  template <class T>
  struct Lookup {
    TOCK_BENCH_INLINE const T* find(Entity entity) const { return lookup.find(entity); }
    TOCK_BENCH_INLINE T& edit(Entity entity) const { return *lookup.edit(entity); }

    tock::Lookup<T> lookup;
  };

  /// Never zero for a living entity.
  TOCK_BENCH_INLINE static u64 to_bits(Entity entity) { return entity.to_bits(); }
  TOCK_BENCH_INLINE static Entity from_bits(u64 bits) { return Entity::from_bits(bits); }

  /// Registers components. A workload names only those that it needs, since each one slows EnTT's `destroy`.
  template <class... T>
  void use() {}
  void use_hierarchy() {}
  /// Only Tock's adapter has this.
  void use_threads(int threads) {
    if (threads > 1) executor_.emplace(threads);
  }

  // Direct calls.

  template <class... T>
  TOCK_BENCH_INLINE Entity make(T&&... values) {
    return world.spawn(static_cast<T&&>(values)...).value();
  }
  template <class T>
  TOCK_BENCH_INLINE void insert(Entity entity, T&& value) {
    world.insert(entity, static_cast<T&&>(value)).value();
  }
  template <class T>
  TOCK_BENCH_INLINE void remove(Entity entity) {
    world.remove<T>(entity).value();
  }
  TOCK_BENCH_INLINE void destroy(Entity entity) { world.despawn(entity).value(); }

  template <class T>
  Lookup<T> lookup() {
    return {world.lookup<T>()};
  }

  /// Calls `visit(entity, components...)` now.
  template <class... T, class Visit>
  void each(Visit visit) {
    world.each([&](Entity entity, const T&... values) { visit(entity, values...); }).value();
  }

  /// Each tick calls `body(components...)`.
  template <class... T, class Body>
  void add_system(Body body) {
    schedule.each(next_name(), body);
  }

  /// The same, where EnTT may use an owning group.
  template <class... T, class Body>
  void add_group_system(Body body) {
    add_system<T...>(body);
  }

  /// Each tick calls `body(queue, entity, components...)`.
  template <class... T, class Body>
  void add_recording_system(Body body) {
    schedule.each(next_name(), [body](Entity entity, T&... values, tock::Commands& commands) {
      Queue queue{commands};
      body(queue, entity, values...);
    });
  }

  /// Calls `hook(queue, component)` for each entity with a `T` that is destroyed. The same tick applies that queue.
  template <class T, class Hook>
  void on_destroy(Hook hook) {
    const auto with_queue = [hook](const T& value, tock::Commands& commands) {
      Queue queue{commands};
      hook(queue, value);
    };
    world.on<T>(tock::Hook::despawn, with_queue).value();
  }

  void tick() {
    const tock::TickReport report = executor_ ? schedule.run(world, *executor_) : schedule.run(world);
    if (!report.rejected().empty()) throw std::runtime_error{"Tock rejected a command"};
  }

  tock::World world;
  tock::Schedule schedule;

 private:
  std::string next_name() { return "system " + std::to_string(systems_++); }

  std::optional<tock::Executor> executor_;
  int systems_ = 0;
};

}  // namespace bench::mixed

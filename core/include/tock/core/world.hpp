#pragma once

#include <tock/core/allocator.hpp>
#include <tock/core/bundle.hpp>
#include <tock/core/cells.hpp>
#include <tock/core/component.hpp>
#include <tock/core/detail/box.hpp>
#include <tock/core/detail/callback.hpp>
#include <tock/core/detail/hook_body.hpp>
#include <tock/core/detail/row_loop.hpp>
#include <tock/core/detail/shape.hpp>
#include <tock/core/detail/world_view.hpp>
#include <tock/core/events.hpp>
#include <tock/core/keeper.hpp>
#include <tock/core/lookup.hpp>
#include <tock/core/operation.hpp>
#include <tock/core/result.hpp>
#include <tock/core/snapshot.hpp>
#include <tock/core/source_location.hpp>
#include <tock/core/structure.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace tock {

namespace detail {
struct Engine;
}

template <class... Terms>
class Query;

/// The options that a world is created with. They apply for the world's whole life, except that a load replaces the
/// seed.
struct WorldOptions {
  /// Part of the world's state and checksum, for the game's random numbers.
  std::uint64_t seed = 0;
  /// For each recorded command or direct call, hooks may run this many commands...
  std::size_t hook_budget = 1'000'000;
  /// ...and this many more for each living entity.
  std::size_t hook_budget_per_entity = 64;
  /// The world's allocator, or null to use `operator new`.
  Allocator* allocator = nullptr;
};

/// Entities and their components.
///
/// One thread at a time drives a world. Any number of threads may call its const members, as long as nothing changes
/// what they read. Calls that change its structure or its rules fail with `world_locked` during iteration, a system or
/// a hook. Pointers and references to components are valid until the structure changes. Checksums and snapshots see a
/// later write through such a pointer, within the limits in `docs/saving.md`.
class World : public Structure {
 public:
  World() : World{WorldOptions{}} {}
  explicit World(const WorldOptions& options);
  /// `other` can then only be assigned to or destroyed. Both worlds must be between ticks, or the program terminates.
  World(World&& other) noexcept;
  World& operator=(World&& other) noexcept;
  /// Destroys every component and runs no hooks. See `despawn_all`.
  ~World();

  // Structural changes. Each takes effect completely or not at all, with its hooks and their commands, before it
  // returns. `docs/commands.md` has the exact rules, which are the same as for recorded commands.

  /// Creates an entity with these components, and the components that they require. Pass any tokens among the
  /// components.
  template <class... Components>
  [[nodiscard]] Result<Entity> spawn(Components... components) {
    using Typed = detail::TypedShape<detail::Verb::spawn, Components...>;
    return execute_spawn(Typed::shape, detail::Payload<Typed>{Entity{}, components...}.data());
  }

  /// Spawns `count` entities, and returns their ids. `make(index)` or `make(index, id)` returns each one's component,
  /// or a `std::tuple` of them, and may not change the world. Spawning stops at the first rejection, and the entities
  /// spawned before it remain.
  template <class Make, IsToken... Tokens>
  [[nodiscard]] Result<std::vector<Entity>> spawn_many(std::size_t count, Make make, Tokens... tokens) {
    using Typed = detail::BulkShape<Make, Tokens...>;
    auto fill = [&](BulkBlock& block) {
      if constexpr (!Typed::shape.owns_values) {
        if (block.columns != nullptr) return Typed::fill_columns(block.columns->data(), block.ids, block.first, make);
      }
      std::byte* payload = block.payloads;
      std::size_t index = block.first;
      for (const Entity id : block.ids) {
        auto components = detail::make_components(make, index++, id);
        Typed::write(std::exchange(payload, payload + Typed::shape.size), id, components, tokens...);
        ++block.made;
      }
    };
    return execute_spawns(Typed::shape, count, &fill,
                          [](void* erased, BulkBlock& block) { (*static_cast<decltype(fill)*>(erased))(block); });
  }

  /// Adds these components or overwrites them. Fails with `stale_entity` if the entity is dead.
  template <class... Components>
  [[nodiscard]] Result<void> insert(Subject entity, Components... components) {
    using Typed = detail::TypedShape<detail::Verb::insert, Components...>;
    return execute(Typed::shape, detail::Payload<Typed>{entity.entity, components...}.data(), entity.where);
  }

  /// Like `insert`, but adds only the components that the entity does not have.
  template <class... Components>
  [[nodiscard]] Result<void> insert_if_absent(Subject entity, Components... components) {
    using Typed = detail::TypedShape<detail::Verb::insert_if_absent, Components...>;
    return execute(Typed::shape, detail::Payload<Typed>{entity.entity, components...}.data(), entity.where);
  }

  /// Removes these components. Components that the entity does not have are ignored, and so is a dead entity.
  template <class... Components, IsToken... Tokens>
  [[nodiscard]] Result<void> remove(Subject entity, Tokens... /*tokens*/) {
    return execute(detail::RemoveShape<detail::TypeList<Components...>, Tokens...>::shape, &entity.entity,
                   entity.where);
  }

  /// Destroys the entity and everything linked below it. A dead entity is ignored.
  [[nodiscard]] Result<void> despawn(Subject entity) { return execute_despawn(entity.entity, entity.where); }

  /// Despawns every entity, running its hooks, and then any entities that the hooks spawned. Call it before the world
  /// is destroyed, if remove hooks free something. Fails with `hook_overflow` if hooks are still spawning after 64
  /// rounds.
  [[nodiscard]] Result<void> despawn_all();

  /// Runs an operation, which is a command that a library defines, on an entity.
  template <Operation Op>
  [[nodiscard]] Result<void> run(Subject entity, Op operation) {
    using Typed = detail::OperationShape<Op>;
    return execute(Typed::shape, detail::Payload<Typed>{entity.entity, operation}.data(), entity.where);
  }

  // Reading and changing values. `Structure` has `size`, `alive` and `has`.

  /// Null if the entity is dead or lacks `T`.
  template <class T>
  [[nodiscard]] const T* find(Entity entity) const noexcept {
    if constexpr (TOCK_DETAIL_UNOPTIMIZED) {
      return static_cast<const T*>(find(entity, type_of<std::remove_const_t<T>>));
    } else {
      return lookup<const T>().find(entity);
    }
  }

  /// Like `find`, but fails with `stale_entity` if the entity is dead, and with `missing_component` if it lacks `T`.
  template <class T>
  [[nodiscard]] Result<const T&> get(Entity entity) const {
    if (const T* value = find<T>(entity)) return *value;
    return why_absent(entity, type_of<std::remove_const_t<T>>);
  }

  /// Like `get`, for changing the value in place. No hook runs.
  template <class T, IsToken... Tokens>
  [[nodiscard]] Result<T&> edit(Entity entity, Tokens... tokens) {
    if (T* value = lookup<T>().edit(entity, tokens...)) return note_edit(entity, type_of<T>), *value;
    return why_absent(entity, type_of<T>);
  }

  /// Like `edit`, but change detection does not see the write.
  template <class T, IsToken... Tokens>
  [[nodiscard]] Result<T&> edit_unseen(Entity entity, Tokens... tokens) {
    if (T* value = lookup<T>().edit_unseen(entity, tokens...)) return note_edit(entity, type_of<T>, false), *value;
    return why_absent(entity, type_of<T>);
  }

  /// Returns a `Lookup`, for finding `T` on many entities.
  template <class T, class... Filters>
  [[nodiscard]] Lookup<T, Filters...> lookup() noexcept {
    if constexpr (!std::is_const_v<T>) {
      if (internals().in_local_schedule) detail::note_write(internals(), type_of<T>);
    }
    return detail::Internals::make<Lookup<T, Filters...>>(internals(), internals().clock, internals().structure_loan());
  }
  template <class T, class... Filters>
  [[nodiscard]] Lookup<T, Filters...> lookup() const noexcept {
    static_assert(std::is_const_v<T>, "tock: a const World gives only Lookup<const T>");
    return detail::Internals::make<Lookup<T, Filters...>>(internals(), internals().clock, detail::no_loan);
  }

  /// Calls `function` on this thread for each entity that matches its parameters, in iteration order. The function
  /// takes any of `Entity`, `T&`, `const T&`, `Mut<T>`, a pointer for an optional component, filters, or spans of ids
  /// and components. Fails with `world_locked` in a hook, and the next report also lists that error as a warning.
  template <class Function>
  Result<void> each(Function function) {
    return detail::each_row(*this, function);
  }
  template <class Function>
  Result<void> each(Function function) const {
    static_assert(!detail::any_writes(typename detail::RowLoop<detail::ParametersOf<Function>>::Uses{}),
                  "tock: a const World gives access only to const components");
    return detail::each_row(*this, function);
  }

  /// Returns a query, which can be stored and used as a range. It needs `tock/core/query.hpp`, which `tock/tock.hpp`
  /// includes.
  template <class... Terms>
  [[nodiscard]] Query<Terms...> query();
  template <class... Terms>
  [[nodiscard]] Query<Terms...> query() const;

  /// A hash of ids, values, mirrors, resources, tick and seed, the same on every platform. Fails with
  /// `undescribed_component` if a living entity has a component without `TOCK_COMPONENT` or an opaque or local mark,
  /// and with `world_locked` in a hook.
  [[nodiscard]] Result<std::uint64_t> checksum() const;

  // Resources: at most one value of each type, which belongs to no entity. They take the same tokens as components.

  /// Adds the resource or overwrites it.
  template <class T, IsToken... Tokens>
  [[nodiscard]] Result<void> insert_resource(T value, Tokens... /*tokens*/) {
    static_assert(detail::check_add_remove<T, Tokens...>());
    return set_resource(type_of<T>, &value, &detail::move_erased<T>);
  }

  /// Removes the resource. A resource that the world does not have is ignored.
  template <class T, IsToken... Tokens>
  [[nodiscard]] Result<void> remove_resource(Tokens... /*tokens*/) {
    static_assert(detail::check_add_remove<T, Tokens...>());
    return set_resource(type_of<T>, nullptr, nullptr);
  }

  /// Fails with `missing_resource` if the world does not have the resource.
  template <class T>
  [[nodiscard]] Result<const T&> get_resource() const {
    const void* value = internals().types.find(type_of<T>).resource;
    if (detail::Derived<T> && value == nullptr) value = rebuild_if_stale(type_of<T>);
    if (value != nullptr) return *static_cast<const T*>(value);
    return missing_resource(type_of<T>);
  }

  template <class T, IsToken... Tokens>
  [[nodiscard]] Result<T&> edit_resource(Tokens... /*tokens*/) {
    static_assert(detail::check_mutate<T, Tokens...>());
    const detail::Storage& storage = internals().types.find(type_of<T>);
    if (storage.resource == nullptr) return missing_resource(type_of<T>);
    // A resource never moves, so the reference may be kept for good.
    storage.resource_mark.lend(detail::endless_loan);
    note_edit({}, type_of<T>);
    return *static_cast<T*>(storage.resource);
  }

  // Events. Systems use `EventWriter`, `EventReader` and `Inbox`.

  /// Adds an event after those sent so far. Hooks may also call this. Fails with `world_locked` while systems run.
  template <class E>
  [[nodiscard]] Result<void> send(E event) {
    return send_to({}, std::move(event));
  }

  /// Like `send`, but addressed to an entity's `Inbox`.
  template <class E>
  [[nodiscard]] Result<void> send_to(Entity target, E event) {
    return append_event(type_of<E>, target, &event, &detail::move_erased<E>);
  }

  /// The events of the tick that ended last, and those sent since. They are valid until the next event is sent or a
  /// tick runs.
  template <class E>
  [[nodiscard]] Events<E> events() const noexcept {
    return detail::Internals::make<Events<E>>(recent_events(type_of<E>));
  }

  // The game's clock. Systems take `Time`.

  /// How many ticks the world has finished.
  [[nodiscard]] std::uint64_t tick() const noexcept { return internals().tick; }
  /// True if this tick has run before and a restore undid it. Use it for sounds and similar effects: the game's state
  /// must not depend on it.
  [[nodiscard]] bool is_rerun() const noexcept { return internals().is_rerun(); }
  /// The seconds of game time in one tick.
  [[nodiscard]] float time_step() const noexcept { return internals().time_step; }
  /// Sets `time_step()`, which is 1/60 by default. Fails with `invalid_argument` unless `seconds` is positive and
  /// finite.
  [[nodiscard]] Result<void> set_time_step(float seconds);

  /// The seed from `WorldOptions`, or from the file that was loaded.
  [[nodiscard]] std::uint64_t seed() const noexcept { return internals().seed; }

  // Snapshots and rollback. All except `declare` fail with `world_locked` unless the world is between ticks.

  /// Fills a snapshot, copying only what differs from its current contents. Fails with `uncopyable_component` if a type
  /// cannot be copied, and the snapshot is then empty.
  [[nodiscard]] Result<void> snapshot(Snapshot& into) const;
  [[nodiscard]] Result<Snapshot> snapshot() const;

  /// Goes back to one of this world's snapshots, and runs no hooks. The game then continues exactly as if it had never
  /// been interrupted. Every `CommandBuffer` and `Promise` becomes stale. If the restore fails or throws, the world is
  /// unchanged.
  [[nodiscard]] Result<void> restore(const Snapshot& snapshot);

  /// Registers `listener(World&)` to be called after each restore or load, for state outside the world. The listener
  /// may make direct calls.
  template <class Function>
  [[nodiscard]] Result<void> on_restore(Function listener, HookHandle handle = HookHandle::none()) {
    return add_restore_listener(detail::Callback<World&>{std::move(listener)}, handle);
  }

  /// Like `checksum`, but also covers row order, the next ids, locals, change cursors and unread events. It is
  /// comparable only within one `simulation_version`.
  [[nodiscard]] Result<std::uint64_t> strict_hash() const;

  /// Declares types by name, which is needed before loading a file. Using a type in any other way also declares it.
  template <class... Types>
  [[nodiscard]] Result<void> declare() {
    return declare(std::array<const ComponentType*, sizeof...(Types)>{&type_of<Types>...});
  }

  // Housekeeping.

  /// Drops the locals of a system that will not run again, and no longer keeps events and removals for it. In a
  /// schedule with a name, the system's name is "schedule/system".
  [[nodiscard]] Result<void> forget_system(std::string_view name);

  /// Returns the world's memory use. Any thread may call this at any time.
  [[nodiscard]] MemoryUse memory() const noexcept;

  /// Frees spare memory. Components move in memory, but nothing else observable changes.
  [[nodiscard]] Result<void> shrink();

  /// For tests: visits every entity, and checks that tables and records agree, both sides of each relation and index
  /// agree, nothing dangles, and no `Sentinel` was misused. Fails with `broken_invariant` if a check fails, and with
  /// `world_locked` in a hook.
  [[nodiscard]] Result<void> check_invariants() const;

  // Rules. They apply to later commands, and do not change existing entities.

  /// From now on, writing `T` adds a default value of each `Required` that the entity lacks.
  template <class T, class... Required, IsToken... Tokens>
  [[nodiscard]] Result<void> require(Tokens... tokens) {
    static_assert((std::is_default_constructible_v<Required> && ...),
                  "tock: a required component needs a default value");
    static_assert(!((detail::Kept<Required> || detail::HasKeeper<Required>) || ...),
                  "tock: nothing may require a relation or a mirror");
    static_assert((MayAddRemove<Required, Tokens...> && ...), "tock: requiring this needs its add_remove_token");
    const std::array<const ComponentType*, sizeof...(Required)> required{&type_of<Required>...};
    return require(type_of<T>, required, Permits{tokens...});
  }

  /// An overload for one required component, which gets a copy of `value` instead of its default. That copy must not
  /// throw.
  template <class T, class Required, IsToken... Tokens>
    requires(!IsToken<Required>)
  [[nodiscard]] Result<void> require(const Required& value, Tokens... tokens) {
    return require_value(type_of<T>, type_of<Required>, &value, Permits{tokens...});
  }

  /// Adds a hook, which runs after the hooks added before it, on the applying thread. It takes any of `Entity`, `T&`,
  /// `const T&`, `Mut<T>`, `Cause`, `World&` and `Commands&`.
  template <class T, class Function>
  [[nodiscard]] Result<void> on(Hook event, Function hook, HookHandle handle = HookHandle::none()) {
    static_assert(!detail::Kept<T>, "tock: a mirror fires no hooks. Watch the relation instead");
    return add_hook(event, type_of<T>, detail::make_hook<T>(std::move(hook), detail::ParametersOf<Function>{}), handle);
  }

  /// Removes the hooks, observers and restore listeners that were added to this world with the handle.
  [[nodiscard]] Result<void> remove_hooks(HookHandle handle);

  // The type-erased interface: the same calls for components known only at run time. They fail with `forbidden` where
  // the typed ones would not compile.

  /// Defines a component that lives as long as this world, and works in no other world. Fails with `name_clash` if the
  /// name is taken.
  [[nodiscard]] Result<const ComponentType&> define(const ComponentSpec& spec,
                                                    std::unique_ptr<Keeper> keeper = nullptr);

  [[nodiscard]] Result<Entity> spawn(Bundle components);
  [[nodiscard]] Result<void> insert(Subject entity, Bundle components);
  [[nodiscard]] Result<void> insert_if_absent(Subject entity, Bundle components);
  [[nodiscard]] Result<void> remove(Subject entity, std::span<const ComponentType* const> components,
                                    const Permits& permits = Permits{});
  [[nodiscard]] const void* find(Entity entity, const ComponentType& type) const noexcept;
  [[nodiscard]] Result<void*> edit(Entity entity, const ComponentType& type, const Permits& permits = Permits{});
  [[nodiscard]] Result<void> require(const ComponentType& type, std::span<const ComponentType* const> required,
                                     const Permits& permits = Permits{});

  template <class Function>
  [[nodiscard]] Result<void> on(Hook event, const ComponentType& type, Function hook,
                                HookHandle handle = HookHandle::none()) {
    return add_hook(event, type, detail::make_hook<void>(std::move(hook), detail::ParametersOf<Function>{}), handle);
  }

  /// Adds or overwrites a resource for each of the values.
  [[nodiscard]] Result<void> insert_resource(Bundle values);
  [[nodiscard]] Result<void> remove_resource(const ComponentType& type, const Permits& permits = Permits{});
  /// Returns null if the world does not have the resource.
  [[nodiscard]] const void* find_resource(const ComponentType& type) const;
  [[nodiscard]] Result<void*> edit_resource(const ComponentType& type, const Permits& permits = Permits{});
  /// Sends each of the values as an event. `send` takes a bundle too.
  [[nodiscard]] Result<void> send_to(Entity target, Bundle events);

  /// The entity's components in name order, without mirrors. Empty if the entity is dead.
  [[nodiscard]] std::vector<const ComponentType*> components(Entity entity) const;

  /// Every type that the world knows, in no fixed order.
  [[nodiscard]] std::vector<const ComponentType*> types() const;

  /// The type with this stable name, or null if the world knows no such type.
  [[nodiscard]] const ComponentType* find_type(std::string_view name) const noexcept;

 private:
  friend struct detail::Engine;

  explicit World(detail::Box<detail::Engine> engine) noexcept;

  /// Some spawns of a `spawn_many`, whose payloads are being made.
  struct BulkBlock {
    std::size_t first;
    std::span<const Entity> ids;
    std::byte* payloads;
    std::uint32_t made;
    const std::vector<std::byte*>* columns = nullptr;  ///< Where each part goes instead, if no payloads are needed.
  };

  Result<std::vector<Entity>> execute_spawns(const detail::Shape& shape, std::size_t count, void* maker,
                                             void (*fill)(void* maker, BulkBlock& block));
  Result<Entity> execute_spawn(const detail::Shape& shape, void* payload);
  // The place goes by reference: reading it back into registers would wait for all earlier stores.
  Result<void> execute(const detail::Shape& shape, void* payload, const SourceLocation& where);
  Result<void> execute_despawn(Entity entity, const SourceLocation& where);
  /// Removes it if `value` is null.
  Result<void> set_resource(const ComponentType& type, void* value, detail::MoveErased move);
  Result<void> append_event(const ComponentType& type, Entity target, void* event, detail::MoveErased move);
  /// Tells a log of a change in place, to a resource if the entity is null.
  void note_edit(Entity entity, const ComponentType& type, bool seen = true) const noexcept;
  Result<void> declare(std::span<const ComponentType* const> types);
  Result<void> add_restore_listener(detail::Callback<World&> listener, HookHandle handle);
  [[nodiscard]] detail::EventSpan recent_events(const ComponentType& type) const noexcept;
  [[nodiscard]] const void* rebuild_if_stale(const ComponentType& type) const;
  [[nodiscard]] static Error missing_resource(const ComponentType& type);

  Result<void> add_hook(Hook event, const ComponentType& type, std::unique_ptr<detail::HookBody> hook,
                        HookHandle handle);
  Result<void> require_value(const ComponentType& type, const ComponentType& required, const void* value,
                             const Permits& permits);
  [[nodiscard]] Error why_absent(Entity entity, const ComponentType& type) const;

  detail::Box<detail::Engine> engine_;
};

}  // namespace tock

#pragma once

#include <tock/core/bundle.hpp>
#include <tock/core/cells.hpp>
#include <tock/core/component.hpp>
#include <tock/core/detail/row_loop.hpp>
#include <tock/core/detail/shape.hpp>
#include <tock/core/detail/world_view.hpp>
#include <tock/core/hook.hpp>
#include <tock/core/keeper.hpp>
#include <tock/core/lookup.hpp>
#include <tock/core/result.hpp>
#include <tock/core/source_location.hpp>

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

struct WorldOptions {
  /// Part of the world's state and checksum, for the game's random numbers.
  std::uint64_t seed = 0;
  /// For each recorded command or direct call, hooks may run this many commands...
  std::size_t hook_budget = 1'000'000;
  /// ...and this many more for each living entity.
  std::size_t hook_budget_per_entity = 64;
};

/// Entities and their components.
///
/// One thread at a time drives a world. Any number may call its const members, as long as nothing changes what they
/// read. The calls that change its structure or its rules answer `world_locked` during iteration, a system or a hook.
/// Pointers and references to components hold until the structure changes.
class World {
 public:
  World() : World{WorldOptions{}} {}
  explicit World(const WorldOptions& options);
  /// Not while `other` is locked. It can then only be assigned to or destroyed.
  World(World&& other) noexcept;
  World& operator=(World&& other) noexcept;
  /// Destroys every component and runs no hooks.
  ~World();

  // Structural changes. Each takes effect whole or not at all, with its hooks and their commands, before it returns.
  // `docs/commands.md` has the exact rules, which are those of the recorded commands.

  /// Makes an entity with these components, and those that they require.
  template <class... Components>
  [[nodiscard]] Result<Entity> spawn(Components... components) {
    using Typed = detail::TypedShape<detail::Verb::spawn, Components...>;
    alignas(Typed::shape.alignment) std::array<std::byte, Typed::shape.size> payload;
    Typed::write(payload.data(), Entity{}, components...);
    return run_spawn(Typed::shape, payload.data());
  }

  /// Adds these components or overwrites them. `stale_entity` if the entity is dead.
  template <class... Components>
  [[nodiscard]] Result<void> insert(Subject entity, Components... components) {
    using Typed = detail::TypedShape<detail::Verb::insert, Components...>;
    alignas(Typed::shape.alignment) std::array<std::byte, Typed::shape.size> payload;
    Typed::write(payload.data(), entity.entity, components...);
    return run(Typed::shape, payload.data(), entity.where);
  }

  /// Takes these components away. Ones that the entity lacks are passed over, and so is a dead entity.
  template <class... Components>
  [[nodiscard]] Result<void> remove(Subject entity) {
    return run(detail::TypedShape<detail::Verb::remove, Components...>::shape, &entity.entity, entity.where);
  }

  /// Destroys the entity and everything linked below it. A dead entity is passed over.
  [[nodiscard]] Result<void> despawn(Subject entity) {
    return run(detail::despawn_shape, &entity.entity, entity.where);
  }

  // Reading and changing values.

  /// The number of living entities.
  [[nodiscard]] std::size_t size() const noexcept { return view_->directory.size(); }
  [[nodiscard]] bool alive(Entity entity) const noexcept { return view_->directory.find(entity) != Cell::none; }

  /// Null if the entity is dead or lacks `T`.
  template <class T>
  [[nodiscard]] const T* find(Entity entity) const noexcept {
    return lookup<const T>().find(entity);
  }

  /// Like `find`, and tells `stale_entity` from `missing_component`.
  template <class T>
  [[nodiscard]] Result<const T&> get(Entity entity) const {
    if (const T* value = find<T>(entity)) return *value;
    return why_absent(entity, type_of<T>);
  }

  /// Like `get`, for changing the value in place. That runs no hook.
  template <class T>
  [[nodiscard]] Result<T&> edit(Entity entity) {
    if (T* value = lookup<T>().find(entity)) return *value;
    return why_absent(entity, type_of<T>);
  }

  /// For finding `T` on many entities.
  template <class T>
  [[nodiscard]] Lookup<T> lookup() noexcept {
    return Lookup<T>{*view_};
  }
  template <class T>
  [[nodiscard]] Lookup<T> lookup() const noexcept {
    static_assert(std::is_const_v<T>, "tock: a const World gives only Lookup<const T>");
    return Lookup<T>{*view_};
  }

  /// Calls `function` on this thread for each entity that matches its parameters, in iteration order. It takes any of
  /// `Entity`, `T&`, `const T&`, a pointer for an optional component, `With<T>` and `Without<T>`.
  /// `world_locked` in a hook.
  template <class Function>
  Result<void> each(Function function) {
    return detail::each_row<detail::TypeList<>>(*this, function);
  }
  template <class Function>
  Result<void> each(Function function) const {
    static_assert(!detail::any_writes(typename detail::RowLoop<detail::ParametersOf<Function>>::Uses{}),
                  "tock: a const World hands out only const components");
    return detail::each_row<detail::TypeList<>>(*this, function);
  }

  /// How many times a schedule has run on this world.
  [[nodiscard]] std::uint64_t tick() const noexcept;
  [[nodiscard]] std::uint64_t seed() const noexcept;

  /// A hash of ids, values, mirrors, tick and seed, the same on every platform. `undescribed_component` if a living
  /// entity has a component without `TOCK_COMPONENT` or a mark, and `world_locked` in a hook.
  [[nodiscard]] Result<std::uint64_t> checksum() const;

  // Rules. They apply to later commands, and leave the entities that exist as they are.

  /// From now on, writing `T` adds a default value of each `Required` that the entity lacks.
  template <class T, class... Required>
  Result<void> require() {
    static_assert((std::is_default_constructible_v<Required> && ...),
                  "tock: a required component needs a default value");
    static_assert(!((detail::Kept<Required> || detail::HasKeeper<Required>) || ...),
                  "tock: nothing may require a relation or a mirror");
    const std::array<const ComponentType*, sizeof...(Required)> required{&type_of<Required>...};
    return require(type_of<T>, required);
  }

  /// Adds a hook, which runs after those added before it, on the thread that applies. It takes any of `Entity`, `T&` or
  /// `const T&`, `Cause`, `World&` and `Commands&`.
  template <class T, class Function>
  Result<void> on(Event event, Function hook) {
    static_assert(!detail::Kept<T>, "tock: a mirror fires no hooks. Watch the relation instead");
    return add_hook(event, type_of<T>, detail::make_hook<T>(std::move(hook), detail::ParametersOf<Function>{}));
  }

  // The type-erased interface: the same calls for components known only at run time. They answer `forbidden` where the
  // typed ones would not compile.

  /// Defines a component that lives as long as this world, and works in no other. `name_clash` if the name is taken.
  [[nodiscard]] Result<const ComponentType&> define(const ComponentSpec& spec);

  [[nodiscard]] Result<Entity> spawn(Bundle components);
  [[nodiscard]] Result<void> insert(Subject entity, Bundle components);
  [[nodiscard]] Result<void> remove(Subject entity, std::span<const ComponentType* const> components);
  [[nodiscard]] const void* find(Entity entity, const ComponentType& type) const noexcept;
  [[nodiscard]] Result<void*> edit(Entity entity, const ComponentType& type);
  Result<void> require(const ComponentType& type, std::span<const ComponentType* const> required);

  template <class Function>
  Result<void> on(Event event, const ComponentType& type, Function hook) {
    return add_hook(event, type, detail::make_hook<void>(std::move(hook), detail::ParametersOf<Function>{}));
  }

  /// The entity's components in name order, without mirrors. None if it is dead.
  [[nodiscard]] std::vector<const ComponentType*> components(Entity entity) const;

  // For libraries that keep side storage.

  [[nodiscard]] Cells cells() const noexcept { return Cells{view_->directory}; }

  /// Gives an immutable component a keeper, after any that it has. `invalid_argument` if the component is mutable, is
  /// required by another, or is already on an entity.
  [[nodiscard]] Result<void> add_keeper(const ComponentType& type, std::unique_ptr<Keeper> keeper);

  /// The component's first keeper of this kind, or null.
  [[nodiscard]] const Keeper* keeper(const ComponentType& type, std::string_view kind) const noexcept;

 private:
  friend struct detail::Engine;

  Result<Entity> run_spawn(const detail::Shape& shape, void* payload);
  Result<void> run(const detail::Shape& shape, void* payload, SourceLocation where);
  Result<void> add_hook(Event event, const ComponentType& type, std::unique_ptr<detail::Hook> hook);
  [[nodiscard]] Error why_absent(Entity entity, const ComponentType& type) const;

  std::unique_ptr<detail::Engine> engine_;
  detail::WorldView* view_;
};

}  // namespace tock

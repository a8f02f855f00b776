#pragma once

#include <tock/commands/commands.hpp>
#include <tock/core/detail/group_spawn.hpp>
#include <tock/core/detail/internals.hpp>
#include <tock/core/world.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace tock {

class Scene;
class SceneInstance;

namespace detail {
struct SceneData;

/// Returns an instance with a null id for each entity of the scene.
[[nodiscard]] SceneInstance blank_instance(const Scene& scene);
}  // namespace detail

/// Entities as a value outside any world: a prefab, a level, or a part of a world. It runs no hooks and matches no
/// query. Its entities have positions from zero, each parent before its children.
///
/// A scene is immutable. Copies share their data, and several threads may use them at once.
class Scene {
 public:
  /// Creates an empty scene.
  Scene() noexcept = default;

  [[nodiscard]] std::size_t size() const noexcept;

  /// The position of the entity at this path of names, such as "ship/turret". If several match, returns the first.
  [[nodiscard]] std::optional<std::size_t> index_of(std::string_view path) const;
  /// The position of the entity that was captured from `original`. Always empty for a scene from a file.
  [[nodiscard]] std::optional<std::size_t> index_of(Entity original) const noexcept;

  /// The names of the entities that the scene refers to but does not contain. In a captured scene these are the
  /// entities' ids, as text.
  [[nodiscard]] std::span<const std::string> outside() const noexcept;

  /// A hash that is the same on every platform for scenes that spawn the same entities, so that peers can compare their
  /// scenes.
  [[nodiscard]] std::uint64_t hash() const noexcept;

 private:
  friend struct detail::Internals;

  explicit Scene(std::shared_ptr<const detail::SceneData> data) noexcept : data_{std::move(data)} {}
  [[nodiscard]] const detail::SceneData& internals() const noexcept;

  std::shared_ptr<const detail::SceneData> data_;  ///< May be null for an empty scene.
};

// Capturing reads the world, and may run wherever `World::find` may. Local components are left out, and opaque ones get
// their default value. Capturing fails with `stale_entity`, or with the errors that `clone` has for a component.

/// Captures an entity and everything that `clone` would copy with it. If the entity is a `Prefab`, the scene's entities
/// are not.
[[nodiscard]] Result<Scene> capture_subtree(const World& world, Entity root);

/// Captures exactly these entities. A child or an edge is included only if it is listed.
[[nodiscard]] Result<Scene> capture_entities(const World& world, std::span<const Entity> entities);

/// Captures exactly the entities that pass these filters, such as `With<Saved>`. Fails with `world_locked` in a hook.
template <class... Filters>
[[nodiscard]] Result<Scene> capture_matching(const World& world) {
  std::vector<Entity> entities;
  const Result<void> listed = world.each([&](Entity entity, Filters... /*filters*/) { entities.push_back(entity); });
  if (!listed) return listed.error();
  return capture_entities(world, {entities.data(), entities.size()});
}

/// Binds one of the names in `Scene::outside` to an entity.
struct Binding {
  Binding(std::string outside, Entity bound) : name{std::move(outside)}, entity{bound} {}
  /// For a captured scene. The binding is ignored if the scene does not refer to `original`.
  Binding(Entity original, Entity bound) : Binding{to_string(original), bound} {}

  std::string name;
  Entity entity;
};

using Bindings = std::vector<Binding>;

/// The ids of one spawn of a scene, indexed by position in the scene.
class SceneInstance {
 public:
  SceneInstance() noexcept = default;

  [[nodiscard]] std::span<const Entity> entities() const noexcept {
    return many_.empty() ? std::span{few_.data(), few_count_} : std::span{many_.data(), many_.size()};
  }
  /// Returns the null entity if `index` is out of range.
  [[nodiscard]] Entity operator[](std::size_t index) const noexcept {
    return index < entities().size() ? entities()[index] : Entity{};
  }
  /// The first entity that would not be despawned with another entity of the scene: the root of a prefab.
  [[nodiscard]] Entity root() const noexcept { return (*this)[root_]; }

 private:
  friend struct detail::Internals;
  friend SceneInstance detail::blank_instance(const Scene& scene);

  [[nodiscard]] std::span<Entity> internals() noexcept {
    return many_.empty() ? std::span{few_.data(), few_count_} : std::span{many_.data(), many_.size()};
  }

  // Most prefabs are small, and an allocation would cost as much as spawning one entity.
  std::array<Entity, 12> few_{};
  std::uint32_t few_count_ = 0;
  std::uint32_t root_ = 0;
  std::vector<Entity> many_;
};

namespace detail {

/// A scene as an argument. The conversion records the location of the call.
struct PlacedScene {
  // NOLINTNEXTLINE(google-explicit-constructor): the conversion is what captures the location.
  PlacedScene(const Scene& given, SourceLocation place = SourceLocation::current()) noexcept
      : scene{&given}, where{place} {}

  const Scene* scene;
  SourceLocation where;
};

struct SceneArguments {
  std::span<const TypedValue> components;
  std::span<const Binding> bindings;
  std::span<const ComponentType* const> tokens;
};

/// It sets the ids of the entities that are left out to null.
[[nodiscard]] Result<void> apply_scene(World& world, const Scene& scene, std::span<Entity> ids,
                                       const SceneArguments& arguments);

/// A direct call holds references to the scene and the ids, and a command holds copies.
template <class HeldScene, class HeldInstance, class... Arguments>
struct SpawnScene {
  static_assert(((IsToken<Arguments> || occurrences<Arguments, Arguments...> == 1) && ...),
                "tock: spawn_scene takes each component once, and one Bindings");
  static constexpr std::string_view name = group_start_label;

  Result<void> apply(World& world, Entity /*root*/) {
    std::array<TypedValue, sizeof...(Arguments)> components{};
    std::array<const ComponentType*, sizeof...(Arguments)> tokens{};
    SceneArguments sorted;
    [[maybe_unused]] const auto sort = [&]<class Argument>(const Argument& argument) {
      if constexpr (std::is_same_v<Argument, Bindings>) {
        sorted.bindings = argument;
      } else if constexpr (IsToken<Argument>) {
        tokens[sorted.tokens.size()] = &type_of<Argument>;
        sorted.tokens = {tokens.data(), sorted.tokens.size() + 1};
      } else {
        static_assert(check_add_remove<Argument, Arguments...>());
        static_assert(type_of<Argument>.lifetime.copy != nullptr,
                      "tock: a component for a scene's roots must be copyable");
        components[sorted.components.size()] = {&type_of<Argument>, &argument};
        sorted.components = {components.data(), sorted.components.size() + 1};
      }
    };
    std::apply([&](const Arguments&... each) { (sort(each), ...); }, arguments);
    return apply_scene(world, scene, Internals::of(instance), sorted);
  }

  HeldScene scene;
  HeldInstance instance;
  std::tuple<Arguments...> arguments;
};

}  // namespace detail

/// Spawns a scene, and returns the final ids. The `add` and `insert` hooks run once all its entities exist. The
/// arguments are any of these, in any order:
///
/// - Components, which each root gets in place of its own. A root is an entity that would not be despawned with
///   another.
/// - `Bindings`. A reference to the outside that is not bound becomes null, and such a relation or edge is left out.
/// - The tokens that the components need.
///
/// On failure nothing is spawned. Fails with `forbidden` for a missing token, `invalid_argument` for a binding that the
/// scene does not have, `dead_target` for a relation to a dead entity, and whatever else rejects a spawn.
template <class... Arguments>
[[nodiscard]] Result<SceneInstance> spawn_scene(World& world, detail::PlacedScene scene, Arguments... arguments) {
  using Spawn = detail::SpawnScene<const Scene&, SceneInstance&, Arguments...>;
  SceneInstance instance = detail::blank_instance(*scene.scene);
  detail::peek_ids(world, detail::Internals::of(instance));
  return world.run({instance.root(), scene.where}, Spawn{*scene.scene, instance, {std::move(arguments)...}})
      .transform([&instance] { return std::move(instance); });
}

/// Records the same spawn as a command. The ids are final, and a failure is a rejection.
template <WorldOrCommands To, class... Arguments>
  requires(!std::is_same_v<To, World>)
SceneInstance spawn_scene(To& commands, detail::PlacedScene scene, Arguments... arguments) {
  using Spawn = detail::SpawnScene<Scene, SceneInstance, Arguments...>;
  SceneInstance instance = detail::blank_instance(*scene.scene);
  detail::reserve_ids(commands, detail::Internals::of(instance));
  commands.run({instance.root(), scene.where}, Spawn{*scene.scene, instance, {std::move(arguments)...}});
  return instance;
}

}  // namespace tock

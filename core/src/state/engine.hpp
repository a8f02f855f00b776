#pragma once

#include <tock/core/detail/world_view.hpp>
#include <tock/core/extension.hpp>
#include <tock/core/world.hpp>

#include "changes/listener.hpp"
#include "entities/streams.hpp"
#include "mutation/batch.hpp"
#include "mutation/despawn.hpp"
#include "mutation/plan.hpp"
#include "storage/registry.hpp"
#include "storage/table_set.hpp"
#include "support/bytes.hpp"
#include "support/refusals.hpp"
#include "support/warnings.hpp"
#include "system_state.hpp"

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>

namespace tock::detail {

/// A promise whose tick has not come. Its commands are in no snapshot or file.
struct PendingPromise {
  std::string system;  ///< The exclusive system that made it, if one did.
  std::string type;    ///< The first that its commands name, if it has been kept.
  std::uint64_t tick = 0;
};

/// What the engine needs of the layer above, which records commands and installs this.
class CommandLayer {
 public:
  CommandLayer() = default;
  CommandLayer(const CommandLayer&) = delete;
  CommandLayer& operator=(const CommandLayer&) = delete;
  virtual ~CommandLayer() = default;

  /// Runs the hooks' commands until there are none. `living` is the number of entities before the command that set it
  /// off.
  virtual void drain(std::size_t living) = 0;
  /// Drops them, after a hook threw.
  virtual void abandon() noexcept = 0;
  /// Frees the spare memory for commands.
  virtual void shrink() noexcept = 0;

  /// Where the ids of buffers stand, as portable bytes.
  virtual void save_buffers(Bytes& out) const = 0;
  [[nodiscard]] virtual std::vector<PendingPromise> pending_promises() const = 0;
  /// Reads what `save_buffers` wrote, and changes nothing yet. False if they make no sense.
  [[nodiscard]] virtual bool stage_buffers(std::string_view saved) = 0;
  /// Makes every buffer and promise stale, and goes on from what was staged.
  virtual void restore_buffers() noexcept = 0;
};

enum class Phase : std::uint8_t {
  idle,
  systems,    ///< Values change and the structure does not.
  applying,   ///< The structure is changing, and user code runs only in hooks.
  operation,  ///< Inside an apply, an operation has the world and may make direct calls.
};

/// A base, so that the allocators are made before the world's memory and go after it.
struct AllocatorOwner {
  std::shared_ptr<WorldAllocators> allocators;
};

/// The state behind a `World`.
struct Engine : AllocatorOwner, WorldView {
  explicit Engine(const WorldOptions& world_options);

  static Engine& of(World& world) noexcept { return *world.engine_; }
  static const Engine& of(const World& world) noexcept { return *world.engine_; }

  [[nodiscard]] bool locked() const noexcept {
    return phase != Phase::idle || iterations.load(std::memory_order_relaxed) != 0;
  }

  /// Like `locked`, except that an operation may change the structure.
  [[nodiscard]] bool structure_locked() const noexcept {
    return (phase != Phase::idle && phase != Phase::operation) || iterations.load(std::memory_order_relaxed) != 0;
  }

  /// The result of a loop is easily dropped, so the next report warns of it too.
  [[nodiscard]] Error refuse_query() const {
    has_refused_query.store(true, std::memory_order_relaxed);
    return query_in_hook();
  }

  [[nodiscard]] bool between_ticks() const noexcept { return !locked() && running_schedules == 0; }

  [[nodiscard]] bool is_local_system(std::string_view name) const noexcept {
    const auto found = systems.find(name);
    return found != systems.end() && found->second.local;
  }

  /// Starts change detection for a component, unless that is on.
  void track(Component& component) {
    if (component.changes) return;
    plans.clear();
    registry.track(component);
  }

  void cover_marks(const Directory& all) {
    if (write_marks.size() < all.cell_count()) write_marks.resize(all.cell_count());
  }

  // The calls behind the world's typed ones. They take no tokens, and the caller has checked the lock.

  /// Removes it if `value` is null.
  void set_resource(Component& component, void* value, MoveErased move);
  void send(Component& component, Entity target, void* event, MoveErased move);
  [[nodiscard]] bool reorder(const Component& relation, Entity source, Entity next) noexcept;

  [[nodiscard]] Error why_absent(Entity entity, const ComponentType& type) const;

  /// Warns if a local schedule is running and the type, if there is one, is part of the game's state.
  void note_game_change(const ComponentType* type) const noexcept {
    if (in_local_schedule && (type == nullptr || !type->local)) [[unlikely]]
      warn_of_game_change(origin.system, type);
  }
  void warn_of_game_change(std::string_view system, const ComponentType* type) const noexcept;
  /// `fate` says what has become of them, such as "is not in the save".
  void warn_of_promises(std::span<const PendingPromise> promises, std::string_view fate) const noexcept;

  /// Tells the journal, if there is one, of something done to one type.
  void note(EntryKind kind, Entity entity, const ComponentType& type, const void* value,
            std::span<const Entity> related = {}) const noexcept;

  /// Applies at least one of the batch's commands. It stops after one that is rejected or whose hooks record, so that
  /// the caller can report it or drain the hook queue. The phase must be `applying`.
  [[nodiscard]] Rejection step(Batch& batch) { return batching ? step_together(batch) : step_alone(batch); }
  [[nodiscard]] Rejection step_alone(Batch& batch);
  [[nodiscard]] Rejection step_together(Batch& batch);

  /// Runs the hooks of one event on one entity, for each component in turn.
  void fire(Hook event, std::span<Component* const> components, Cell cell, Cause cause) {
    for (const Component* component : components) {
      if (component->watched(event)) fire(event, *component, cell, cause);
    }
  }
  void fire(Hook event, const Component& component, Cell cell, Cause cause) {
    const Entity entity = directory.entity_at(cell);
    const HookCall call{*owner, entity, cause, component.value_of(directory, cell), {this, &component, entity, clock}};
    for (const std::unique_ptr<HookBody>& hook : component.hooks_on(event)) hook->call(call);
  }

  /// The entity's components in name order, sparse ones too. `merged` is used if there are any of those.
  [[nodiscard]] std::span<Component* const> components_of(Cell cell, std::vector<Component*>& merged) const;

  World* owner = nullptr;
  WorldOptions options;
  Registry registry{*this, *allocators};
  TableSet tables{allocators->components};
  SystemStates systems;
  SystemOutlines outlines;
  PlanCache plans{registry, tables, allocators->components};
  Despawner despawner{*this};
  std::unique_ptr<CommandLayer> command_layer;
  Row spawns_ahead = 1;  ///< How many watched spawns have their values copied at once. It grows while that pays.
  bool has_despawn_hooks = false;
  bool hooks_recorded = false;  ///< Whether the hook queue may hold something.

  std::vector<Callback<World&>> restore_listeners;
  Listener* journal = nullptr;
  CommandOrigin origin;
  mutable Warnings warnings;  ///< A save warns, though it changes nothing of the world.

  Epoch epoch;
  std::uint64_t structure_version = 0;  ///< Changes whenever a table's size may have.
  /// Changes with every command that is not local, whether or not it takes effect. Unlike `structure_version`, whether
  /// it has changed follows from the game alone, so it may decide a result.
  std::uint64_t command_version = 0;

  std::uint64_t binding_version = 0;  ///< Changes whenever a schedule must look up its systems' state again.
  std::size_t running_schedules = 0;  ///< An exclusive system finds the world unlocked, in the middle of a tick.
  bool in_tick = false;               ///< Whether one of those counts as a tick.
  bool batching = true;               ///< The stress harness turns it off, to show that nobody can tell.
  Phase phase = Phase::idle;
  mutable std::atomic<std::size_t> iterations{0};
  mutable std::atomic<bool> has_refused_query{false};
};

/// Gives a variable another value for one scope.
template <class T>
class Override {
 public:
  Override(T& variable, T value) noexcept : variable_{&variable}, outer_{std::exchange(variable, value)} {}
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;
  ~Override() { *variable_ = outer_; }

 private:
  T* variable_;
  T outer_;
};

/// Puts the world in a phase for one scope.
class PhaseScope {
 public:
  PhaseScope(Engine& engine, Phase phase) noexcept : engine_{&engine}, outer_{std::exchange(engine.phase, phase)} {
    if (phase != Phase::applying) engine.tables.update_order();
  }
  PhaseScope(const PhaseScope&) = delete;
  PhaseScope& operator=(const PhaseScope&) = delete;
  ~PhaseScope() {
    if (outermost() && engine_->hooks_recorded) engine_->command_layer->abandon();
    engine_->phase = outer_;
    if (outer_ != Phase::applying) engine_->tables.update_order();
  }

  [[nodiscard]] bool outermost() const noexcept { return outer_ == Phase::idle; }

 private:
  Engine* engine_;
  Phase outer_;
};

}  // namespace tock::detail

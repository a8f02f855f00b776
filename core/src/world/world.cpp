// The world folder implements the public classes. It may use all other folders of core, and none of them uses it.
#include <tock/core/json.hpp>
#include <tock/core/world.hpp>

#include "../mutation/bulk_spawn.hpp"
#include "../mutation/direct.hpp"
#include "../mutation/erased_command.hpp"
#include "../mutation/move.hpp"
#include "../mutation/payloads.hpp"
#include "../state/engine.hpp"
#include "../support/refusals.hpp"
#include "../support/scope_exit.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <new>
#include <string>
#include <utility>

namespace tock {

using detail::Batch;
using detail::Engine;
using detail::Payloads;
using detail::Shape;

namespace {

/// Applies a direct call's commands, each followed by its hooks' commands, up to the first that is rejected.
TOCK_DETAIL_INLINE inline detail::Rejection run_directly(Engine& engine, Batch& batch) {
  using detail::HookTiming;
  const detail::PhaseScope scope{engine, detail::Phase::applying};
  // Inside an operation, a rejection is the operation's business.
  detail::DirectSource source{scope.outermost() ? &engine.listeners : nullptr};
  engine.journal_if_inputs(batch);
  engine.apply(batch, scope.outermost() ? HookTiming::after_each_command : HookTiming::later, source);
  return std::move(source.rejection);
}

/// Applies one command from a place in the game's code.
Result<void> run_one(Engine& engine, const Shape& shape, void* payload, const SourceLocation& where) {
  Batch batch{shape, payload, 1};
  if (engine.structure_locked())
    return Error{.code = ErrorCode::world_locked, .entity = batch.entity(), .where = where};
  // An operation's calls keep the place of the command that ran it.
  const detail::Override place{engine.origin.where, engine.origin.is_nested ? engine.origin.where : where};
  const detail::Rejection rejection = run_directly(engine, batch);
  if (!rejection) return {};
  rejection->where = where;
  engine.add_names(*rejection);
  return std::move(*rejection);
}

Result<Entity> run_spawn(Engine& engine, const Shape& shape, void* payload, Entity entity) {
  if (Result<void> spawned = run_one(engine, shape, payload, {}); !spawned) return std::move(spawned).error();
  return entity;
}

/// Destroys the values while the world is whole, so that a destructor that calls back is refused as during an apply.
void empty_out(Engine* engine) noexcept {
  if (engine == nullptr) return;
  engine->listeners.each([](detail::Listener& listener) { listener.world_ends(); });
  engine->phase = detail::Phase::applying;
  engine->respawns.drop_undone();
  for (detail::Table* table : engine->tables.in_order()) table->destroy_values();
  for (const auto& component : engine->registry.components()) {
    component->clear_resource();
    if (component->sparse) component->sparse->clear();
  }
}

}  // namespace

World::World(const WorldOptions& options) : World{std::make_unique<Engine>(options)} {}

World::World(detail::Box<Engine> engine) noexcept : Structure{*engine}, engine_{std::move(engine)} {
  engine_->owner = this;
}

World::World(World&& other) noexcept : Structure{other} { *this = std::move(other); }

World& World::operator=(World&& other) noexcept {
  if (this == &other) return *this;
  if ((engine_ && !engine_->between_ticks()) || (other.engine_ && !other.engine_->between_ticks())) {
    std::fputs("tock: a world was moved or replaced in the middle of a tick, an iteration or a hook\n", stderr);
    std::abort();
  }
  empty_out(engine_.get());
  Structure::operator=(other);
  engine_ = std::move(other.engine_);
  if (engine_) engine_->owner = this;
  return *this;
}

World::~World() { empty_out(engine_.get()); }

Result<void> World::execute(const Shape& shape, void* payload, const SourceLocation& where) {
  Engine& engine = *engine_;
  if (is_unobserved(engine) && try_move(engine, shape, static_cast<std::byte*>(payload))) return {};
  return run_one(engine, shape, payload, where);
}

Result<void> World::execute_despawn(Entity entity, const SourceLocation& where) {
  Engine& engine = *engine_;
  if (is_unobserved(engine) && try_despawn(engine, entity)) return {};
  return run_one(engine, detail::despawn_shape, &entity, where);
}

Result<void> World::despawn_all() {
  if (engine_->structure_locked()) return Error{.code = ErrorCode::world_locked};
  constexpr int most_rounds = 64;
  for (int round = 0; size() != 0; ++round) {
    if (round == most_rounds)
      return Error{.code = ErrorCode::hook_overflow, .detail = "despawn hooks keep spawning entities"};
    std::vector<Entity> entities;
    for (const detail::Table* table : engine_->tables.in_order())
      entities.insert(entities.end(), table->entities(), table->entities() + table->size());
    for (const Entity entity : entities) {
      if (Result<void> despawned = despawn({entity, {}}); !despawned) return despawned;
    }
  }
  return {};
}

Result<Entity> World::execute_spawn(const Shape& shape, void* payload) {
  Engine& engine = *engine_;
  if (engine.structure_locked()) return run_spawn(engine, shape, payload, Entity{});
  if (engine.phase == detail::Phase::idle) engine.epoch.rewind_if_sparse(engine.directory);
  const Entity entity = *::new (payload) Entity(engine.epoch.next_id(engine.directory));
  const Cell cell = entity ? engine.directory.paged_cell_for(entity) : Cell::none;
  if (is_unobserved(engine) && try_spawn(engine, shape, static_cast<std::byte*>(payload), cell)) return entity;
  return run_spawn(engine, shape, payload, entity);
}

Result<std::vector<Entity>> World::execute_spawns(const Shape& shape, std::size_t count, void* maker,
                                                  void (*fill)(void* maker, BulkBlock& block)) {
  Engine& engine = *engine_;
  if (engine.structure_locked()) return Error{.code = ErrorCode::world_locked};
  if (count > detail::max_rows) return detail::too_many_rows();
  if (engine.phase == detail::Phase::idle) engine.epoch.rewind_if_sparse(engine.directory);
  std::vector<Entity> ids(count);
  engine.epoch.next_ids(engine.directory, ids);

  const Payloads payloads{shape, std::min<std::size_t>(count, detail::batch_rows)};
  std::vector<std::byte*> columns;
  for (std::size_t first = 0; first < count; first += detail::batch_rows) {
    BulkBlock block{first, std::span{ids}.subspan(first, std::min<std::size_t>(count - first, detail::batch_rows)),
                    payloads.data(), 0};
    detail::Table* const table =
        block.ids.back() ? detail::find_room(engine, shape, block.ids.size(), columns) : nullptr;
    block.columns = table != nullptr ? &columns : nullptr;
    const detail::ScopeExit destroy_if_make_throws{
        [&] { static_cast<void>(Batch{shape, block.payloads, block.made}); }};
    {
      const StructureLock lock{*this};
      fill(maker, block);
    }
    if (table != nullptr) {
      if (detail::admit_rows(engine, *table, block.ids) != block.ids.size()) return detail::out_of_ids();
      continue;
    }
    Batch batch{shape, block.payloads, std::exchange(block.made, 0)};
    if (detail::Rejection rejection = run_directly(engine, batch)) return std::move(*rejection);
  }
  return ids;
}

Result<Entity> World::spawn(Bundle components) {
  detail::ErasedCommand command{detail::Verb::spawn, std::move(components)};
  return execute_spawn(command.shape(), Payloads{command, Entity{}}.data());
}

Result<void> World::insert(Subject entity, Bundle components) {
  detail::ErasedCommand command{detail::Verb::insert, std::move(components)};
  return execute(command.shape(), Payloads{command, entity.entity}.data(), entity.where);
}

Result<void> World::insert_if_absent(Subject entity, Bundle components) {
  detail::ErasedCommand command{detail::Verb::insert_if_absent, std::move(components)};
  return execute(command.shape(), Payloads{command, entity.entity}.data(), entity.where);
}

Result<void> World::remove(Subject entity, std::span<const ComponentType* const> components, const Permits& permits) {
  const detail::ErasedCommand command{components, permits};
  return execute(command.shape(), &entity.entity, entity.where);
}

bool Structure::has(Entity entity, const ComponentType& type) const noexcept {
  return static_cast<const Engine&>(internals()).owner->find(entity, type) != nullptr;
}

const void* World::find(Entity entity, const ComponentType& type) const noexcept {
  const Cell cell = engine_->directory.find(entity);
  if (type.kept_by != nullptr) return engine_->types.holder_of(type).kept_value(cell);
  const detail::Component* const component = engine_->registry.find(type);
  return component != nullptr ? component->value_of(engine_->directory, cell) : nullptr;
}

Result<void*> World::edit(Entity entity, const ComponentType& type, const Permits& permits) {
  if (!permits.may_mutate(type)) return detail::forbidden_to_mutate(type, entity);
  const void* const value = find(entity, type);
  if (value == nullptr) return why_absent(entity, type);
  engine_->touch(engine_->types.find(type), entity, engine_->clock, engine_->structure_loan());
  note_edit(entity, type);
  return const_cast<void*>(value);
}

void World::note_edit(Entity entity, const ComponentType& type, bool seen) const noexcept {
  detail::note_write(*engine_, type);
  if (engine_->phase != detail::Phase::operation) return;
  // The world's own descriptor, since the caller's may be in a library that is unloaded before a log ends.
  engine_->listeners.each(
      [&](detail::Listener& listener) { listener.note_edit(entity, engine_->registry.find(type)->type, seen); });
}

Error World::why_absent(Entity entity, const ComponentType& type) const { return engine_->why_absent(entity, type); }

std::vector<const ComponentType*> World::components(Entity entity) const {
  std::vector<const ComponentType*> types;
  if (const Cell cell = engine_->directory.find(entity); cell != Cell::none) {
    std::vector<detail::Component*> merged;
    for (const detail::Component* component : engine_->components_of(cell, merged)) types.push_back(&component->type);
  }
  return types;
}

const ComponentType* World::find_type(std::string_view name) const noexcept {
  const detail::Component* const component = engine_->registry.find(name);
  return component != nullptr ? &component->type : nullptr;
}

std::vector<const ComponentType*> World::types() const {
  std::vector<const ComponentType*> types;
  for (const auto& component : engine_->registry.components()) types.push_back(&component->type);
  return types;
}

}  // namespace tock

/// For `tock-entity` in `tools/gdb/tock.py`. It is in this file so that every program with a world has it. The text
/// holds until the thread's next call.
extern "C" const char* tock_describe_entity(const tock::World* world, std::uint64_t bits) {
  thread_local std::string text;
  const tock::Entity entity = tock::Entity::from_bits(bits);
  text = to_string(entity) + (world->alive(entity) ? "" : " is not alive");
  for (const tock::ComponentType* type : world->components(entity)) {
    text.append("\n  ").append(type->name).append(" ");
    const bool has_fields = type->value != nullptr && !type->opaque;
    text += has_fields ? tock::to_json(*type->value, world->find(entity, *type)) : "(no field list)";
  }
  return text.c_str();
}

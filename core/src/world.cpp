#include <tock/core/world.hpp>

#include "engine.hpp"
#include "erased_command.hpp"

#include <memory>
#include <new>
#include <string>
#include <utility>

namespace tock {

using detail::Batch;
using detail::Engine;
using detail::Shape;

namespace {

/// Room for one payload of a shape that is known only at run time.
class ErasedPayload {
 public:
  ErasedPayload(detail::ErasedCommand& command, Entity entity)
      : memory_(command.shape().size + command.shape().alignment) {
    void* start = memory_.data();
    std::size_t room = memory_.size();
    data_ = static_cast<std::byte*>(std::align(command.shape().alignment, command.shape().size, start, room));
    command.write(data_, entity);
  }

  [[nodiscard]] std::byte* data() const noexcept { return data_; }

 private:
  std::vector<std::byte> memory_;
  std::byte* data_;
};

/// Destroys the values while the world is whole, so that a destructor that calls back is refused as during an apply.
void empty_out(Engine* engine) noexcept {
  if (engine == nullptr) return;
  engine->phase = detail::Phase::applying;
  for (detail::Table* table : engine->tables.in_order()) table->destroy_values();
  for (const auto& component : engine->registry.components()) component->clear_resource();
}

}  // namespace

World::World(const WorldOptions& options) : World{std::make_unique<Engine>(options)} {}

World::World(std::unique_ptr<Engine> engine) noexcept : Structure{*engine}, engine_{std::move(engine)} {
  engine_->owner = this;
}

World::World(World&& other) noexcept : Structure{other} { *this = std::move(other); }

World& World::operator=(World&& other) noexcept {
  if (this == &other) return *this;
  empty_out(engine_.get());
  Structure::operator=(other);
  engine_ = std::move(other.engine_);
  if (engine_) engine_->owner = this;
  return *this;
}

World::~World() { empty_out(engine_.get()); }

World::Lock::Lock(const World& world) noexcept : engine_{world.engine_.get()} {
  engine_->iterations.fetch_add(1, std::memory_order_relaxed);
}

World::Lock::~Lock() { engine_->iterations.fetch_sub(1, std::memory_order_relaxed); }

Result<void> World::execute(const Shape& shape, void* payload, SourceLocation where) {
  Engine& engine = *engine_;
  Batch batch{shape, payload, 1};
  if (engine.structure_locked())
    return Error{.code = ErrorCode::world_locked, .entity = batch.entity(), .where = where};

  const detail::PhaseScope scope{engine, detail::Phase::applying};
  const std::size_t living = size();
  detail::Rejection rejection = engine.step(batch);
  if (engine.hooks_recorded && scope.outermost()) engine.hook_queue->drain(living);
  if (!rejection) return {};
  rejection->where = where;
  return std::move(*rejection);
}

Result<Entity> World::execute_spawn(const Shape& shape, void* payload) {
  Entity entity;
  if (!engine_->structure_locked()) {
    if (engine_->phase == detail::Phase::idle) engine_->epoch.rewind_if_sparse(engine_->directory);
    entity = *::new (payload) Entity(engine_->epoch.next_id(engine_->directory));
  }
  if (Result<void> spawned = execute(shape, payload, {}); !spawned) return std::move(spawned).error();
  return entity;
}

Result<Entity> World::spawn(Bundle components) {
  detail::ErasedCommand command{detail::Verb::spawn, std::move(components)};
  return execute_spawn(command.shape(), ErasedPayload{command, Entity{}}.data());
}

Result<void> World::insert(Subject entity, Bundle components) {
  detail::ErasedCommand command{detail::Verb::insert, std::move(components)};
  return execute(command.shape(), ErasedPayload{command, entity.entity}.data(), entity.where);
}

Result<void> World::remove(Subject entity, std::span<const ComponentType* const> components) {
  const detail::ErasedCommand command{components};
  return execute(command.shape(), &entity.entity, entity.where);
}

const void* World::find(Entity entity, const ComponentType& type) const noexcept {
  const detail::Storage& storage = engine_->types.holder_of(type);
  if (type.kept_by != nullptr) return storage.kept_value(engine_->directory.find(entity));
  const detail::Record record = engine_->directory.locate(entity);
  const std::byte* const column = storage.column(record.table());
  return column != nullptr ? column + record.row() * type.lifetime.size : nullptr;
}

Result<void*> World::edit(Entity entity, const ComponentType& type) {
  if (!type.open_to_mutate) {
    return Error{.code = ErrorCode::forbidden,
                 .entity = entity,
                 .component = std::string{type.name},
                 .detail = "the component is guarded against being changed in place"};
  }
  if (const void* value = find(entity, type)) return const_cast<void*>(value);
  return why_absent(entity, type);
}

Error World::why_absent(Entity entity, const ComponentType& type) const {
  if (engine_->registry.find(type) == nullptr) {
    if (Result<void> usable = engine_->registry.check_usable(type); !usable) return std::move(usable).error();
  }
  return {.code = alive(entity) ? ErrorCode::missing_component : ErrorCode::stale_entity,
          .entity = entity,
          .component = std::string{type.name}};
}

std::vector<const ComponentType*> World::components(Entity entity) const {
  std::vector<const ComponentType*> types;
  if (const detail::TableId table = engine_->directory.locate(entity).table(); table != detail::no_table) {
    for (const detail::Component* component : engine_->tables[table].components()) types.push_back(&component->type);
  }
  return types;
}

std::vector<const ComponentType*> World::types() const {
  std::vector<const ComponentType*> types;
  for (const auto& component : engine_->registry.components()) types.push_back(&component->type);
  return types;
}

Result<void*> World::clear_resource(const ComponentType& type, bool make_room) {
  if (engine_->structure_locked()) return Error{.code = ErrorCode::world_locked, .component = std::string{type.name}};
  Result<detail::Component&> component = engine_->registry.obtain(type);
  if (!component) return std::move(component).error();
  ++engine_->structure_version;
  component->clear_resource();
  return make_room ? component->make_resource_room() : nullptr;
}

Error World::missing_resource(const ComponentType& type) {
  return {.code = ErrorCode::missing_resource, .component = std::string{type.name}};
}

}  // namespace tock

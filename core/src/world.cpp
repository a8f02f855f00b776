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
class Payload {
 public:
  Payload(detail::ErasedCommand& command, Entity entity) : memory_(command.shape().size + command.shape().alignment) {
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

}  // namespace

World::World(const WorldOptions& options) : engine_{std::make_unique<Engine>(*this, options)}, view_{engine_.get()} {}

World::World(World&& other) noexcept : view_{nullptr} { *this = std::move(other); }

World& World::operator=(World&& other) noexcept {
  engine_ = std::move(other.engine_);
  other.view_ = nullptr;
  view_ = engine_.get();
  if (engine_) engine_->owner = this;
  return *this;
}

World::~World() {
  // A component's destructor that calls back is refused, as it would be during an apply.
  if (engine_) engine_->phase = detail::Phase::applying;
}

std::uint64_t World::tick() const noexcept { return engine_->tick; }
std::uint64_t World::seed() const noexcept { return engine_->options.seed; }

Result<void> World::run(const Shape& shape, void* payload, SourceLocation where) {
  Engine& engine = *engine_;
  Batch batch{shape, payload, 1};
  if (engine.locked()) return Error{.code = ErrorCode::world_locked, .entity = batch.entity(), .where = where};

  const detail::PhaseScope scope{engine, detail::Phase::applying};
  const std::size_t living = size();
  detail::Rejection rejection = engine.step(batch);
  if (engine.hooks_recorded) engine.hook_queue->drain(living);
  if (!rejection) return {};
  rejection->where = where;
  return std::move(*rejection);
}

Result<Entity> World::run_spawn(const Shape& shape, void* payload) {
  Entity entity;
  if (!engine_->locked()) {
    engine_->epoch.rewind_if_sparse(engine_->directory);
    entity = *::new (payload) Entity(engine_->epoch.next_id(engine_->directory));
  }
  if (Result<void> spawned = run(shape, payload, {}); !spawned) return std::move(spawned).error();
  return entity;
}

Result<Entity> World::spawn(Bundle components) {
  detail::ErasedCommand command{detail::Verb::spawn, std::move(components)};
  return run_spawn(command.shape(), Payload{command, Entity{}}.data());
}

Result<void> World::insert(Subject entity, Bundle components) {
  detail::ErasedCommand command{detail::Verb::insert, std::move(components)};
  return run(command.shape(), Payload{command, entity.entity}.data(), entity.where);
}

Result<void> World::remove(Subject entity, std::span<const ComponentType* const> components) {
  const detail::ErasedCommand command{components};
  return run(command.shape(), &entity.entity, entity.where);
}

const void* World::find(Entity entity, const ComponentType& type) const noexcept {
  const detail::Storage& storage = view_->types.holder_of(type);
  if (type.kept_by != nullptr) return storage.kept_value(view_->directory.find(entity));
  const detail::Record record = view_->directory.locate(entity);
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
  if (const detail::TableId table = view_->directory.locate(entity).table(); table != detail::no_table) {
    for (const detail::Component* component : engine_->tables[table].components()) types.push_back(&component->type);
  }
  return types;
}

}  // namespace tock

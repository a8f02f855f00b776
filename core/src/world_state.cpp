// The members of World for state that belongs to no entity: resources, events, the time step and what systems keep.
#include <tock/core/world.hpp>

#include "engine.hpp"

#include <cmath>
#include <string>
#include <utility>

namespace tock {

Result<void*> World::clear_resource(const ComponentType& type, bool make_room) {
  if (engine_->structure_locked()) return Error{.code = ErrorCode::world_locked, .component = std::string{type.name}};
  Result<detail::Component&> component = engine_->registry.obtain(type);
  if (!component) return std::move(component).error();
  component->clear_resource();
  return make_room ? component->make_resource_room() : nullptr;
}

Error World::missing_resource(const ComponentType& type) {
  return {.code = ErrorCode::missing_resource, .component = std::string{type.name}};
}

Result<std::byte*> World::append_event(const ComponentType& type, Entity target) {
  if (engine_->phase == detail::Phase::systems) {
    return Error{.code = ErrorCode::world_locked,
                 .component = std::string{type.name},
                 .detail = "a system sends events through an EventWriter"};
  }
  return engine_->registry.obtain(type).transform(
      [&](detail::Component& component) { return engine_->registry.events_of(component).list.append(target); });
}

detail::EventSpan World::recent_events(const ComponentType& type) const noexcept {
  const detail::Component* const component = engine_->registry.find(type);
  return component != nullptr && component->events ? component->events->from(component->events->last_tick)
                                                   : detail::EventSpan{};
}

Result<void> World::set_time_step(float seconds) {
  if (engine_->structure_locked()) return Error{.code = ErrorCode::world_locked};
  if (!std::isfinite(seconds) || seconds <= 0) {
    return Error{.code = ErrorCode::invalid_argument, .detail = "the time step must be positive and finite"};
  }
  engine_->time_step = seconds;
  return {};
}

Result<void> World::forget_system(std::string_view name) {
  if (engine_->locked() || engine_->running_schedules != 0) {
    return Error{.code = ErrorCode::world_locked, .detail = "a system can be forgotten only between ticks"};
  }
  const std::string key{name};
  engine_->systems.erase(key);
  for (detail::EventQueue* queue : engine_->registry.queues()) queue->next_to_read.erase(key);
  ++engine_->binding_version;
  return {};
}

}  // namespace tock

#include <tock/commands/commands.hpp>

#include "core_apply.hpp"

#include <utility>

namespace tock {

Entity Commands::spawn(Bundle components, SourceLocation where) {
  detail::ErasedCommand command{detail::Verb::spawn, std::move(components)};
  const Entity entity = ids_->next();
  command.write(tape_.append_transient(command.shape(), where), entity);
  return entity;
}

void Commands::insert(Subject entity, Bundle components) {
  detail::ErasedCommand command{detail::Verb::insert, std::move(components)};
  command.write(tape_.append_transient(command.shape(), entity.where), entity.entity);
}

void Commands::insert_if_absent(Subject entity, Bundle components) {
  detail::ErasedCommand command{detail::Verb::insert_if_absent, std::move(components)};
  command.write(tape_.append_transient(command.shape(), entity.where), entity.entity);
}

void Commands::remove(Subject entity, std::span<const ComponentType* const> components, const Permits& permits) {
  detail::ErasedCommand command{components, permits};
  command.write(tape_.append_transient(command.shape(), entity.where), entity.entity);
}

}  // namespace tock

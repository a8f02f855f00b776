#include <tock/commands/saved_state.hpp>
#include <tock/core/component.hpp>
#include <tock/core/name.hpp>

#include "core_state.hpp"

namespace tock {

SavedValue SavedColumn::operator[](std::size_t row) const noexcept { return {type->layout, (*rows_.values)[row]}; }

Entity SavedColumn::next_source(std::size_t row) const noexcept {
  return rows_.next_sources != nullptr ? rows_.next_sources->entity(row) : Entity{};
}

std::size_t SavedGroup::size() const noexcept { return ids_->count; }
Entity SavedGroup::entity(std::size_t row) const noexcept { return ids_->entity(row); }

std::size_t SavedState::entity_count() const noexcept {
  std::size_t count = 0;
  for (const SavedGroup& group : groups_) count += group.sparse ? 0 : group.size();
  return count;
}

std::optional<SavedState::Values> SavedState::components_of(Entity entity) const {
  std::optional<Values> values;
  for (const SavedGroup& group : groups_) {
    std::size_t row = 0;
    while (row < group.size() && group.entity(row) != entity) ++row;
    if (row == group.size()) continue;
    if (!values) values.emplace();
    for (const SavedColumn& column : group.columns) values->emplace(column.name, column[row]);
  }
  return values;
}

std::map<Entity, std::string_view> SavedState::names() const {
  std::map<Entity, std::string_view> names;
  for (const SavedGroup& group : groups_) {
    const auto column = std::ranges::find(group.columns, type_of<Name>.name, &SavedColumn::name);
    for (std::size_t row = 0; column != group.columns.end() && row < group.size(); ++row)
      names.emplace(group.entity(row), (*column)[row]["text"].text());
  }
  return names;
}

}  // namespace tock

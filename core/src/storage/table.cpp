#include "table.hpp"

#include "support/reserve.hpp"

#include <algorithm>
#include <utility>

namespace tock::detail {

namespace {

constexpr ComponentType id_type{.lifetime = {sizeof(Entity), alignof(Entity)}};

/// Where a table with these components is or belongs, in a list that is in iteration order.
auto position_in(std::vector<Table*>& tables, std::span<Component* const> components) {
  return std::ranges::partition_point(tables, [components](const Table* table) {
    return std::ranges::lexicographical_compare(table->components(), components, NameOrder{});
  });
}

}  // namespace

Table::Table(TableId id, std::vector<Component*> components, Allocator& allocator)
    : id_{id}, ids_{id_type, allocator}, components_{std::move(components)} {
  columns_.reserve(components_.size());
  for (const Component* component : components_) columns_.emplace_back(component->type, allocator);
  note_hooks();
}

void Table::destroy_values() noexcept {
  for (Component* component : components_) component->columns[id_] = nullptr;
  for (Column& column : columns_) column.destroy_all(size_);
  size_ = 0;
}

void Table::assign_ids(std::span<const Entity> entities) noexcept {
  for (Column& column : columns_) column.destroy_all(size_);
  size_ = static_cast<Row>(entities.size());
  std::ranges::copy(entities, ids());
}

Column* Table::column(const Component& component) noexcept {
  const auto found = std::ranges::find(components_, &component);
  return found != components_.end() ? &columns_[static_cast<std::size_t>(found - components_.begin())] : nullptr;
}

void Table::note_hooks() noexcept {
  watched_on_despawn_ = std::ranges::any_of(components_, &Component::watched_on_despawn);
}

Row Table::grow(Row wanted) {
  const Row granted = std::min(wanted, max_rows - size_);
  if (granted <= capacity_ - size_) return granted;
  reallocate(std::clamp(2 * capacity_, size_ + granted, max_rows));
  return granted;
}

void Table::reallocate(Row capacity) {
  // If a column fails to move, every column still has at least this much.
  capacity_ = std::min(capacity_, capacity);
  ids_.reallocate(size_, capacity);
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    columns_[i].reallocate(size_, capacity);
    components_[i]->columns[id_] = columns_[i].data();
  }
  capacity_ = capacity;
}

TableSet::TableSet(Allocator& allocator) : allocator_{&allocator}, by_id_(no_table + 1) {}

Table* TableSet::obtain(std::vector<Component*> components) {
  const auto found = position_in(in_order_, components);
  if (found != in_order_.end() && std::ranges::equal((*found)->components(), components)) return *found;
  if (by_id_.size() > max_tables) return nullptr;

  const auto id = static_cast<TableId>(by_id_.size());
  reserve_for(in_order_, in_order_.size() + 1);
  for (Component* component : components) {
    reserve_for(component->tables, component->tables.size() + 1);
    component->columns.resize(id + 1);
  }
  Table* const table = by_id_.emplace_back(std::make_unique<Table>(id, std::move(components), *allocator_)).get();

  in_order_.insert(position_in(in_order_, table->components()), table);
  for (std::size_t i = 0; i < table->components().size(); ++i) {
    Component& component = *table->components()[i];
    component.tables.insert(position_in(component.tables, table->components()), table);
    component.columns[id] = table->columns()[i].data();
  }
  return table;
}

}  // namespace tock::detail

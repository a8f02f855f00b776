#include "table.hpp"

#include "table_set.hpp"

#include <algorithm>
#include <utility>

namespace tock::detail {

namespace {

constexpr ComponentType id_type{.lifetime = {sizeof(Entity), alignof(Entity)}};

}  // namespace

bool precedes(std::span<Component* const> left, std::span<Component* const> right) noexcept {
  return std::ranges::lexicographical_compare(left, right, NameOrder{});
}

Table::Table(TableSet& set, std::span<Component* const> components, Allocator& allocator)
    : ids_{id_type, allocator},
      columns_{allocator},
      components_{components.begin(), components.end(), allocator},
      set_{&set} {
  columns_.reserve(components_.size());
  for (const Component* component : components_) columns_.emplace_back(component->type, allocator);
  for (Component* component : components_) ++component->table_count;
  note_hooks();
}

Table::~Table() {
  for (Component* component : components_) --component->table_count;
}

void Table::destroy_values() noexcept {
  publish_columns(false);
  for (Column& column : columns_) column.destroy_all(size_);
  set_size(0);
}

void Table::assign_ids(std::span<const Entity> entities) noexcept {
  for (Column& column : columns_) column.destroy_all(size_);
  set_size(static_cast<Row>(entities.size()));
  std::ranges::copy(entities, ids());
}

void Table::rewrite_records(Directory& directory) const noexcept {
  for (Row row = 0; row < size_; ++row) directory.move(ids()[row], id_, row);
}

void Table::set_size(Row size) noexcept {
  TOCK_ASSERT(size <= capacity_);
  if (size_ == 0 && size != 0) note_filled();
  if (size_ != 0 && size == 0) note_emptied();
  size_ = size;
}

void Table::note_filled() noexcept { set_->note_filled(*this); }
void Table::note_emptied() noexcept { set_->note_emptied(); }

void Table::publish_columns(bool present) noexcept {
  if (id_ == no_table) return;
  for (std::size_t i = 0; i < columns_.size(); ++i)
    components_[i]->column_index[id_] = present ? columns_[i].data() : nullptr;
}

Column* Table::column(const Component& component) noexcept {
  const auto found = std::ranges::find(components_, &component);
  return found != components_.end() ? &columns_[static_cast<std::size_t>(found - components_.begin())] : nullptr;
}

void Table::note_hooks() noexcept {
  watched_count_ = 0;
  for (std::uint32_t index = 0; index < components_.size(); ++index) {
    if (!components_[index]->watched_on_despawn()) continue;
    if (watched_count_ == 0) first_watched_ = index;
    watched_count_ = index + 1 - first_watched_;
  }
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
    if (id_ != no_table) components_[i]->column_index[id_] = columns_[i].data();
  }
  capacity_ = capacity;
}

}  // namespace tock::detail

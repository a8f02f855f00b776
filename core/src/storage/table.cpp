#include "table.hpp"

#include "../support/scope_exit.hpp"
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
    : columns_{allocator},
      chunks_{components.size(), allocator},
      ids_{id_type, allocator},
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
  clear();
}

void Table::clear() noexcept {
  for (Column& column : columns_) column.destroy_all(rows_.size);
  chunks_.note_cleared();
  set_size(0);
}

void Table::restore_ids(std::span<const Entity> entities, const SavedVersions& versions) noexcept {
  set_size(static_cast<Row>(entities.size()));
  chunks_.for_each_difference(versions, 0, rows_.size,
                              [&](Row first, Row count) { std::copy_n(&entities[first], count, ids() + first); });
  chunks_.adopt(versions, rows_.size);
}

void Table::rewrite_records(Directory& directory) const noexcept {
  for (Row row = 0; row < rows_.size; ++row) directory.move(ids()[row], rows_.table, row);
}

void Table::set_size(Row size) noexcept {
  TOCK_ASSERT(size <= capacity_);
  if (rows_.size == 0 && size != 0) note_filled();
  if (rows_.size != 0 && size == 0) note_emptied();
  if (size != rows_.size) note_resized();
  rows_.size = size;
}

void Table::join_resized_list() noexcept {
  is_in_resized_list_ = true;
  set_->resized_.push_back(this);
}

void Table::note_filled() noexcept { set_->note_filled(*this); }
void Table::note_emptied() noexcept { set_->note_emptied(); }

void Table::publish_columns(bool present) noexcept {
  if (rows_.table == no_table) return;
  (*set_->id_marks_)[rows_.table] = present ? chunks_.marks(0) : nullptr;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    components_[i]->column_index[rows_.table] = present ? columns_[i].data() : nullptr;
    components_[i]->mark_index[rows_.table] = present ? chunks_.marks(1 + i) : nullptr;
  }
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
  const Row granted = std::min(wanted, max_rows - rows_.size);
  if (granted <= capacity_ - rows_.size) return granted;
  reallocate(std::clamp(2 * capacity_, rows_.size + granted, max_rows));
  return granted;
}

void Table::reallocate(Row capacity) {
  // If a column fails to move, every column still has at least this much.
  capacity_ = std::min(capacity_, capacity);
  const ScopeExit publish{[this] {
    rows_.entities = reinterpret_cast<const Entity*>(ids_.data());
    publish_columns(true);
  }};
  chunks_.reallocate(capacity);
  ids_.reallocate(rows_.size, capacity);
  for (Column& column : columns_) column.reallocate(rows_.size, capacity);
  capacity_ = capacity;
}

}  // namespace tock::detail

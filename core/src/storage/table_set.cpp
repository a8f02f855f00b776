#include "table_set.hpp"

#include "../support/reserve.hpp"
#include "../support/scope_exit.hpp"

#include <algorithm>

namespace tock::detail {
namespace {

/// Where a table with these components is or belongs, in a list that is in iteration order.
auto position_in(const Vector<Table*>& tables, std::span<Component* const> components) noexcept {
  return std::ranges::partition_point(
      tables, [components](const Table* table) { return precedes(table->components(), components); });
}

void insert_in_order(Vector<Table*>& tables, Table& table) noexcept {
  TOCK_ASSERT(tables.size() < tables.capacity());
  tables.insert(position_in(tables, table.components()), &table);
}

}  // namespace

void TableSet::Delete::operator()(Table* table) const noexcept {
  TableSet& set = *table->set_;
  --set.made_;
  table->~Table();
  StdAllocator<Table>{*set.allocator_}.deallocate(table, 1);
}

TableSet::TableSet(Allocator& allocator, Vector<ChunkMark*>& id_marks)
    : allocator_{&allocator},
      id_marks_{&id_marks},
      by_id_{allocator},
      all_{allocator},
      listed_{allocator},
      newly_filled_{allocator},
      resized_{allocator} {}

Table* TableSet::find(std::span<Component* const> components, TableId likely) const noexcept {
  const auto matches = [components](const Table* table) {
    return table != nullptr && std::ranges::equal(table->components(), components);
  };
  if (likely < by_id_.size() && matches(by_id_[likely].get())) return by_id_[likely].get();
  const auto found = position_in(all_, components);
  return found != all_.end() && matches(*found) ? *found : nullptr;
}

TableSet::Owned TableSet::make(std::span<Component* const> components) {
  // The lowest free id is taken, so no id gets higher than the number of tables.
  const std::size_t count = made_ + 1;
  const std::size_t id_count = std::min<std::size_t>(count, max_tables) + 1;
  if (id_marks_->size() < id_count) id_marks_->resize(id_count);
  if (by_id_.size() < id_count) by_id_.resize(id_count);
  for (Vector<Table*>* list : {&all_, &listed_, &newly_filled_, &resized_}) reserve_for(*list, count);
  for (Component* component : components) component->make_room_for_table(id_count);

  StdAllocator<Table> memory{*allocator_};
  Table* room = memory.allocate(1);
  const ScopeExit free_if_it_throws{[&] {
    if (room != nullptr) memory.deallocate(room, 1);
  }};
  ::new (room) Table{*this, components, *allocator_};
  ++made_;
  return Owned{std::exchange(room, nullptr)};
}

Table& TableSet::add(Owned table) noexcept {
  TOCK_ASSERT(!is_full() && table->size() == 0 && find(table->components()) == nullptr);
  while (by_id_[lowest_free_id_] != nullptr) ++lowest_free_id_;
  Table& added = *(by_id_[lowest_free_id_] = std::move(table));
  added.rows_.table = lowest_free_id_;
  added.publish_columns(true);
  insert_in_order(all_, added);
  return added;
}

bool TableSet::needs_recycling() const noexcept {
  const std::size_t spares = all_.size() - in_use_;
  return is_full() ? spares != 0 : spares > std::max(limits.spares, in_use_);
}

std::uint64_t TableSet::count_resized() noexcept {
  for (Table* table : resized_) {
    table->is_in_resized_list_ = false;
    if (std::exchange(table->counted_size_, table->size()) == table->size()) continue;
    ++rows_version_;
    for (Component* component : table->components()) component->rows_version = rows_version_;
  }
  resized_.clear();
  return rows_version_;
}

void TableSet::recycle() noexcept {
  static_cast<void>(count_resized());
  unlist_spares();
  const auto goes = [](const Table* table) { return is_recyclable(*table); };
  std::erase_if(newly_filled_, goes);
  std::erase_if(all_, goes);
  for (Owned& table : by_id_) {
    if (table == nullptr || !is_recyclable(*table)) continue;
    table->publish_columns(false);
    table.reset();
  }
  lowest_free_id_ = no_table + 1;
}

void TableSet::note_filled(Table& table) noexcept {
  ++in_use_;
  if (table.is_listed_ || table.awaits_listing_) return;
  table.awaits_listing_ = order_may_be_stale_ = true;
  newly_filled_.push_back(&table);
}

void TableSet::relist() noexcept {
  for (Table* table : newly_filled_) {
    table->awaits_listing_ = false;
    if (table->size() != 0) list(*table);
  }
  newly_filled_.clear();
  order_may_be_stale_ = false;
  if (lists_too_many()) unlist_spares();
}

void TableSet::list(Table& table) noexcept {
  ++order_version_;
  if (recently_listed_count_ == recently_listed_.size()) recently_listed_count_ = 0;
  recently_listed_[recently_listed_count_++] = &table;
  table.is_listed_ = true;
  insert_in_order(listed_, table);
  for (Component* component : table.components()) insert_in_order(component->tables, table);
}

void TableSet::unlist_spares() noexcept {
  ++order_version_;
  recently_listed_count_ = 0;
  const auto is_spare = [](const Table* table) { return table->size() == 0; };
  // Two passes, so that each component's list is gone through once.
  for (const Table* table : listed_) {
    if (!is_spare(table)) continue;
    for (Component* component : table->components()) component->lists_spare_tables = true;
  }
  for (Table* table : listed_) {
    if (!is_spare(table)) continue;
    table->is_listed_ = false;
    for (Component* component : table->components()) {
      if (std::exchange(component->lists_spare_tables, false)) std::erase_if(component->tables, is_spare);
    }
  }
  std::erase_if(listed_, is_spare);
}

void TableSet::shrink(Directory& directory) {
  recycle();
  TableId next = no_table + 1;
  for (Owned& table : by_id_) {
    if (table == nullptr) continue;
    if (table->rows_.table != next) {
      table->publish_columns(false);
      table->rows_.table = next;
      table->publish_columns(true);
      table->rewrite_records(directory);
      by_id_[next] = std::move(table);
    }
    ++next;
  }
  by_id_.resize(next);
  by_id_.shrink_to_fit();
  shrink_to(*id_marks_, next);
  for (Vector<Table*>* list : {&all_, &listed_, &newly_filled_, &resized_}) shrink_capacity_to(*list, all_.size());
  for (Table* table : all_) table->shrink();
}

}  // namespace tock::detail

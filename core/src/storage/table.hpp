#pragma once

#include <tock/core/detail/column.hpp>
#include <tock/core/detail/directory.hpp>

#include "../support/assert.hpp"
#include "registry.hpp"
#include "row_chunks.hpp"

#include <span>
#include <utility>

namespace tock::detail {

class TableSet;

/// The entities that have exactly one set of components, with a column for each.
///
/// Adding and dropping a row touches only the ids. The caller then brings the columns into line, a batch at a time.
class alignas(64) Table {
 public:
  /// `components` is in name order. The table has no id until its set adds it.
  Table(TableSet& set, std::span<Component* const> components, Allocator& allocator);
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;
  ~Table();

  /// For the end of the world, which must call it.
  void destroy_values() noexcept;

  [[nodiscard]] TableId id() const noexcept { return rows_.table; }
  [[nodiscard]] Row size() const noexcept { return rows_.size; }
  /// How many more rows fit without moving any.
  [[nodiscard]] Row room() const noexcept { return capacity_ - rows_.size; }
  [[nodiscard]] const Entity* entities() const noexcept { return ids(); }
  [[nodiscard]] std::span<Component* const> components() const noexcept { return components_; }
  [[nodiscard]] std::span<Column> columns() noexcept { return columns_; }
  [[nodiscard]] const TableRows& rows() const noexcept { return rows_; }
  /// They are no part of the state, so even a checksum may settle them.
  [[nodiscard]] RowChunks& chunks() const noexcept { return chunks_; }
  [[nodiscard]] bool has(const Component& component) const noexcept { return component.column(rows_.table) != nullptr; }

  /// Null if the table lacks the component.
  [[nodiscard]] Column* column(const Component& component) noexcept;

  /// Whether despawning one of these entities runs a hook.
  [[nodiscard]] bool watched_on_despawn() const noexcept { return watched_count_ != 0; }
  /// The shortest stretch of its components that has all those with such a hook.
  [[nodiscard]] std::span<Component* const> watched_components() const noexcept {
    return components().subspan(first_watched_, watched_count_);
  }
  void note_hooks() noexcept;

  /// Makes room for `wanted` more rows, and returns for how many there is room: fewer only at the limit.
  [[nodiscard]] Row reserve(Row wanted) { return wanted <= room() ? wanted : grow(wanted); }

  void shrink() { reallocate(rows_.size); }

  /// Destroys all values, and leaves the records as they are.
  void clear() noexcept;
  /// Takes the ids and versions of a state, once the columns have its values. There must be room.
  void restore_ids(std::span<const Entity> entities, const SavedVersions& versions) noexcept;

  /// Points the records of its entities at this table, after the table got another id than they name.
  void rewrite_records(Directory& directory) const noexcept;

  /// Appends a reserved row, and returns the entity's new record.
  [[nodiscard]] TOCK_DETAIL_INLINE Record add_row(Entity entity) noexcept {
    TOCK_ASSERT(rows_.size < capacity_);
    if (rows_.size == 0) [[unlikely]]
      note_filled();
    note_resized();
    ids()[rows_.size] = entity;
    return Record{entity, rows_.table, rows_.size++};
  }

  /// Writes ids into reserved rows, which count only once they are kept.
  class Appender {
   public:
    explicit Appender(Table& table) noexcept
        : table_{&table}, ids_{table.ids()}, id_{table.id()}, next_{table.size()} {}

    [[nodiscard]] Record stage(Entity entity) noexcept {
      ids_[next_] = entity;
      return Record{entity, id_, next_++};
    }
    void keep(Row count) const noexcept { table_->set_size(table_->size() + count); }

   private:
    Table* table_;
    Entity* ids_;
    TableId id_;
    Row next_;
  };

  /// Fills the row from the last one. The caller then rewrites the record of the entity that left.
  TOCK_DETAIL_INLINE void drop_row(Row row, Directory& directory) noexcept {
    TOCK_ASSERT(row < rows_.size);
    const Row last = --rows_.size;
    chunks_.note_dropped(row, last);
    note_resized();
    if (row != last) {
      const Entity moved = ids()[row] = ids()[last];
      directory.move(moved, rows_.table, row);
    } else if (last == 0) {
      note_emptied();
    }
  }

 private:
  friend class TableSet;
  friend class TablePin;

  [[nodiscard]] Entity* ids() const noexcept { return const_cast<Entity*>(rows_.entities); }
  void set_size(Row size) noexcept;
  TOCK_DETAIL_INLINE void note_resized() noexcept {
    if (!is_in_resized_list_) [[unlikely]]
      join_resized_list();
  }
  void join_resized_list() noexcept;
  void note_filled() noexcept;
  void note_emptied() noexcept;
  /// Tells its components where their columns are, or that there are none.
  void publish_columns(bool present) noexcept;
  Row grow(Row wanted);
  void reallocate(Row capacity);

  // What moving a row needs comes first, in one cache line.
  TableRows rows_;
  Row capacity_ = 0;
  bool is_in_resized_list_ = false;
  Vector<Column> columns_;
  mutable RowChunks chunks_;
  Row counted_size_ = 0;  ///< When its set last counted the resized tables.
  std::uint32_t first_watched_ = 0;
  std::uint32_t watched_count_ = 0;
  bool is_listed_ = false;
  bool awaits_listing_ = false;
  std::uint32_t pins_ = 0;
  Column ids_;
  Vector<Component*> components_;
  TableSet* set_;
};

/// Keeps an empty table from being recycled, while a command that is about to fill it looks for further tables.
class TablePin {
 public:
  explicit TablePin(Table& table) noexcept : table_{&table} { ++table.pins_; }
  TablePin(TablePin&& other) noexcept : table_{std::exchange(other.table_, nullptr)} {}
  TablePin& operator=(TablePin&&) = delete;
  ~TablePin() {
    if (table_ != nullptr) --table_->pins_;
  }

  [[nodiscard]] Table& table() const noexcept { return *table_; }

 private:
  Table* table_;
};

/// Iteration order: by lists of component names, like words in a dictionary.
[[nodiscard]] bool precedes(std::span<Component* const> left, std::span<Component* const> right) noexcept;

}  // namespace tock::detail

#pragma once

#include <tock/core/component.hpp>
#include <tock/core/detail/directory.hpp>
#include <tock/core/keeper.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

namespace tock::detail {

/// A moment of change detection. Each run of a system has its own, later than all before it.
using Stamp = std::uint64_t;
/// In place of a stamp, for a write that change detection is not to see.
inline constexpr Stamp no_stamp = 0;

/// When an entity gained a component, and when that was last written.
struct Stamps {
  Stamp added = 0;
  Stamp changed = 0;
};

/// Change detection also keeps the latest stamp among each so many cells, and among each page of them.
inline constexpr std::size_t cells_per_group = 8;

/// The rows of one table, for the loops that templates make.
struct TableRows {
  const Entity* entities = nullptr;
  TableId table = no_table;
  Row size = 0;
};

/// Where one component's values are, in one world.
struct Storage {
  std::span<std::byte* const> columns;  ///< By table. Null, or past the end, for a table without the component.
  std::span<const Row> sparse_rows;     ///< By cell: one more than the row in `sparse_values`, or zero.
  const IdMap* hashed_rows = nullptr;   ///< The same, in place of `sparse_rows`, for a type that few entities have.
  std::byte* sparse_values = nullptr;
  std::span<ChunkMark* const> marks;  ///< Like `columns`, and then by chunk.
  ChunkMark* sparse_marks = nullptr;  ///< By chunk of `sparse_values`.
  Stamps* stamps = nullptr;  ///< By cell, for every entity that has the component. Null if no system watches it.
  Stamp* changed_groups = nullptr;
  Stamp* changed_pages = nullptr;
  const Keeper* keeper = nullptr;  ///< The first, which holds the values of components kept by this one.
  void* resource = nullptr;
  bool marks_writes = false;
  bool is_local = false;
  mutable ChunkMark resource_mark;

  /// One more than the row in `sparse_values`, or zero.
  [[nodiscard]] TOCK_DETAIL_INLINE Row sparse_row(Cell cell) const noexcept {
    const auto index = static_cast<std::size_t>(cell);
    if (index < sparse_rows.size()) [[likely]]
      return sparse_rows[index];
    return hashed_rows != nullptr ? hashed_rows->find(index) : 0;
  }

  [[nodiscard]] std::byte* sparse_value(Cell cell, std::size_t size) const noexcept {
    const Row row = sparse_row(cell);
    return row != 0 ? sparse_values + (row - 1) * size : nullptr;
  }

  [[nodiscard]] ChunkMark* marks_of(TableId table) const noexcept {
    return table < marks.size() ? marks[table] : nullptr;
  }

  /// Any thread may call it, for an entity of its own.
  TOCK_DETAIL_INLINE void stamp(Cell cell, Stamp now) const noexcept {
    const auto index = static_cast<std::size_t>(cell);
    stamps[index].changed = now;
    store_relaxed(changed_groups[index / cells_per_group], now);
    Stamp& page = changed_pages[index / Directory::page_size];
    if (load_relaxed(page) != now) store_relaxed(page, now);
  }

  [[nodiscard]] std::byte* column(TableId table) const noexcept {
    return table < columns.size() ? columns[table] : nullptr;
  }

  [[nodiscard]] const void* kept_value(Cell cell) const noexcept {
    return keeper != nullptr ? keeper->kept_value(cell) : nullptr;
  }
};

/// Finds a type's storage without changing anything, so that parallel systems can.
class TypeTable {
 public:
  TypeTable();

  /// The storage of a type that the world has not met is `absent()`.
  [[nodiscard]] const Storage& find(const ComponentType& type) const noexcept {
    const Entry& entry = entries_[type.identity.name_hash & mask_];
    return entry.type == &type ? *entry.storage : search(type);
  }

  /// Where to look for values of `type`, which is another type's storage if it is kept.
  [[nodiscard]] const Storage& holder_of(const ComponentType& type) const noexcept {
    return find(type.kept_by != nullptr ? *type.kept_by : type);
  }

  [[nodiscard]] const Storage& absent() const noexcept { return absent_; }

  void add(const ComponentType& type, const Storage& storage);

 private:
  struct Entry {
    const ComponentType* type = nullptr;
    const Storage* storage = nullptr;
  };

  [[nodiscard]] const Storage& search(const ComponentType& type) const noexcept;
  void place(Entry entry) noexcept;

  std::vector<Entry> entries_;
  std::size_t mask_;
  std::size_t count_ = 0;
  Storage absent_;
};

/// The part of a world that reading a component needs, so that the typed interface can inline it.
struct WorldView {
  WorldView(Allocator& for_entities, Allocator& for_side_storage);

  /// `storage` is the holder of `T`. Null if the entity is dead or lacks it.
  template <class T>
  [[nodiscard]] TOCK_DETAIL_THIN T* find(const Storage& storage, EntityOrCell auto entity) const noexcept {
    if constexpr (Kept<T>) {
      void* const value = const_cast<void*>(storage.kept_value(cell_of(entity)));
      return static_cast<T*>(value);
    } else if constexpr (TOCK_DETAIL_UNOPTIMIZED && std::is_same_v<decltype(entity), Entity>) {
      return static_cast<T*>(find_value(storage, entity, IsTag<T> ? 0 : sizeof(T)));
    } else if constexpr (Sparse<T>) {
      return reinterpret_cast<T*>(storage.sparse_value(cell_of(entity), IsTag<T> ? 0 : sizeof(T)));
    } else {
      const Record record = record_of(entity);
      std::byte* const column = storage.column(record.table());
      return column != nullptr ? reinterpret_cast<T*>(column) + (IsTag<T> ? 0 : record.row()) : nullptr;
    }
  }

  /// The same in compiled code, for any component that is not kept.
  [[nodiscard]] void* find_value(const Storage& storage, Entity entity, std::size_t size) const noexcept;

  /// Notes that write access to a component that the entity has is handed out. Change detection sees that unless `now`
  /// is `no_stamp`.
  TOCK_DETAIL_THIN void touch(const Storage& storage, EntityOrCell auto entity, Stamp now, Loan loan) const noexcept {
    if constexpr (TOCK_DETAIL_UNOPTIMIZED && std::is_same_v<decltype(entity), Entity>) {
      touch_value(storage, entity, now, loan);
    } else if (loan != no_loan || storage.stamps != nullptr || storage.marks_writes) {
      touch_cell(storage, cell_of_living(entity), now, loan);
    }
  }
  /// The same in compiled code.
  void touch_value(const Storage& storage, Entity entity, Stamp now, Loan loan) const noexcept;

  TOCK_DETAIL_INLINE void touch_cell(const Storage& storage, Cell cell, Stamp now, Loan loan) const noexcept {
    if (loan != no_loan) lend(storage, cell, loan);
    if (storage.stamps != nullptr && now != no_stamp) storage.stamp(cell, now);
    if (storage.marks_writes) mark(cell);
  }

  /// Like `lend`, for a component that is known to be in the entity's table.
  TOCK_DETAIL_INLINE void lend_in_table(const Storage& storage, Cell cell, Loan loan) const noexcept {
    const Record record = directory.record(cell);
    storage.marks[record.table()][record.row() / chunk_rows].lend(loan);
  }

  /// Marks the chunk that holds the entity's value.
  TOCK_DETAIL_INLINE void lend(const Storage& storage, Cell cell, Loan loan) const noexcept {
    const Record record = directory.record(cell);
    if (ChunkMark* const marks = storage.marks_of(record.table())) {
      marks[record.row() / chunk_rows].lend(loan);
    } else if (const Row row = storage.sparse_row(cell); row != 0) {
      storage.sparse_marks[(row - 1) / chunk_rows].lend(loan);
      // A sparse value is hashed with the rest of its entity.
      if (!storage.is_local) id_marks[record.table()][record.row() / chunk_rows].lend(loan);
    }
  }

  /// Atomic, since two systems may write different components of one entity.
  void mark(Cell cell) const noexcept {
    store_relaxed(reinterpret_cast<unsigned char&>(write_marks[static_cast<std::size_t>(cell)]),
                  static_cast<unsigned char>(WriteMark::written));
  }

  /// For a reference that is handed out outside systems, and so may be kept.
  [[nodiscard]] Loan structure_loan() const noexcept { return loan_for_structure + directory.change_count(); }

  [[nodiscard]] bool is_rerun() const noexcept { return tick < furthest_tick; }

  [[nodiscard]] Cell cell_of(Entity entity) const noexcept { return directory.find(entity); }
  [[nodiscard]] static Cell cell_of(Cell cell) noexcept { return cell; }
  [[nodiscard]] Cell cell_of_living(Entity entity) const noexcept { return directory.cell_for(entity); }
  [[nodiscard]] static Cell cell_of_living(Cell cell) noexcept { return cell; }
  [[nodiscard]] Record record_of(Entity entity) const noexcept { return directory.locate(entity); }
  [[nodiscard]] Record record_of(Cell cell) const noexcept { return directory.record(cell); }

  Directory directory;
  Cells cells;
  TypeTable types;
  Vector<ChunkMark*> id_marks;            ///< By table, and then by chunk: the marks of its ids.
  mutable Vector<WriteMark> write_marks;  ///< By cell, for every entity with a component that `marks_writes`.
  Stamp clock = 1;                        ///< For changes outside systems: later than every system's last run.
  Loan tick_loan = loan_for_tick;
  /// For systems, hooks and passes. They leave no marks until marks are first settled, when all rows count as new.
  mutable Loan system_loan = no_loan;
  bool in_local_schedule = false;
  float time_step = 0;
  std::uint64_t tick = 0;
  std::uint64_t furthest_tick = 0;  ///< The highest that a restore has gone back from.
  std::uint64_t seed = 0;
};

/// Warns if a local schedule is about to write a type of the game's.
void note_write(const WorldView& world, const ComponentType& type) noexcept;

}  // namespace tock::detail

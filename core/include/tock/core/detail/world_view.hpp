#pragma once

#include <tock/core/component.hpp>
#include <tock/core/detail/directory.hpp>
#include <tock/core/keeper.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace tock::detail {

/// A moment of change detection. Each run of a system has its own, later than all before it.
using Stamp = std::uint64_t;

/// When an entity gained a component, and when that was last written.
struct Stamps {
  Stamp added = 0;
  Stamp changed = 0;
};

/// Where one component's values are, in one world.
struct Storage {
  std::span<std::byte* const> columns;  ///< By table. Null, or past the end, for a table without the component.
  std::span<const Row> sparse_rows;     ///< By cell: one more than the row in `sparse_values`, or zero.
  std::byte* sparse_values = nullptr;
  Stamps* stamps = nullptr;        ///< By cell, for every entity that has the component. Null if no system watches it.
  const Keeper* keeper = nullptr;  ///< The first, which holds the values of components kept by this one.
  void* resource = nullptr;
  bool marks_writes = false;

  [[nodiscard]] std::byte* sparse_value(Cell cell, std::size_t size) const noexcept {
    const auto index = static_cast<std::size_t>(cell);
    return index < sparse_rows.size() && sparse_rows[index] != 0 ? sparse_values + (sparse_rows[index] - 1) * size
                                                                 : nullptr;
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
  [[nodiscard]] T* find(const Storage& storage, EntityOrCell auto entity) const noexcept {
    if constexpr (Kept<T>) {
      void* const value = const_cast<void*>(storage.kept_value(cell_of(entity)));
      return static_cast<T*>(value);
    } else if constexpr (Sparse<T>) {
      return reinterpret_cast<T*>(storage.sparse_value(cell_of(entity), IsTag<T> ? 0 : sizeof(T)));
    } else {
      const Record record = record_of(entity);
      std::byte* const column = storage.column(record.table());
      return column != nullptr ? reinterpret_cast<T*>(column) + (IsTag<T> ? 0 : record.row()) : nullptr;
    }
  }

  /// Notes a write to a component that the entity has.
  void touch(const Storage& storage, EntityOrCell auto entity, Stamp now) const noexcept {
    if (storage.stamps != nullptr) stamp(storage, entity, now);
    touch_unseen(storage, entity);
  }
  void stamp(const Storage& storage, EntityOrCell auto entity, Stamp now) const noexcept {
    storage.stamps[static_cast<std::size_t>(cell_of_living(entity))].changed = now;
  }
  void touch_unseen(const Storage& storage, EntityOrCell auto entity) const noexcept {
    if (storage.marks_writes) mark(cell_of_living(entity));
  }
  /// Atomic, since two systems may write different components of one entity.
  void mark(Cell cell) const noexcept {
    WriteMark& target = write_marks[static_cast<std::size_t>(cell)];
#if defined(__GNUC__)
    __atomic_store_n(reinterpret_cast<unsigned char*>(&target), 1, __ATOMIC_RELAXED);
#else
    *static_cast<volatile WriteMark*>(&target) = WriteMark::written;
#endif
  }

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
  mutable Vector<WriteMark> write_marks;  ///< By cell, for every entity with a component that `marks_writes`.
  Stamp clock = 1;                        ///< For changes outside systems: later than every system's last run.
  bool in_local_schedule = false;
  float time_step = 0;
  std::uint64_t tick = 0;
  std::uint64_t furthest_tick = 0;  ///< The highest that a restore has gone back from.
  std::uint64_t seed = 0;
};

/// Warns if a local schedule is about to write a type of the game's.
void note_write(const WorldView& world, const ComponentType& type) noexcept;

}  // namespace tock::detail

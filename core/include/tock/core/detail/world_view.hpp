#pragma once

#include <tock/core/component.hpp>
#include <tock/core/detail/directory.hpp>
#include <tock/core/keeper.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace tock::detail {

/// Where one component's values are, in one world.
struct Storage {
  std::vector<std::byte*> columns;  ///< By table. Null, or past the end, for a table without the component.
  const Keeper* keeper = nullptr;   ///< The first, which holds the values of components kept by this one.
  void* resource = nullptr;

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
  /// `storage` is the holder of `T`. Null if the entity is dead or lacks it.
  template <class T, class EntityOrCell>
  [[nodiscard]] T* find(const Storage& storage, EntityOrCell entity) const noexcept {
    if constexpr (Kept<T>) {
      return static_cast<T*>(const_cast<void*>(storage.kept_value(cell_of(entity))));
    } else {
      const Record record = record_of(entity);
      std::byte* const column = storage.column(record.table());
      return column != nullptr ? reinterpret_cast<T*>(column) + (IsTag<T> ? 0 : record.row()) : nullptr;
    }
  }

  [[nodiscard]] Cell cell_of(Entity entity) const noexcept { return directory.find(entity); }
  [[nodiscard]] static Cell cell_of(Cell cell) noexcept { return cell; }
  [[nodiscard]] Record record_of(Entity entity) const noexcept { return directory.locate(entity); }
  [[nodiscard]] Record record_of(Cell cell) const noexcept { return directory.record(cell); }

  Directory directory;
  TypeTable types;
  std::uint64_t tick = 0;
  std::uint64_t seed = 0;
};

}  // namespace tock::detail

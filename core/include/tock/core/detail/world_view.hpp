#pragma once

#include <tock/core/component.hpp>
#include <tock/core/detail/directory.hpp>
#include <tock/core/keeper.hpp>

#include <cstddef>
#include <vector>

namespace tock::detail {

/// Where one component's values are, in one world.
struct Storage {
  std::vector<std::byte*> columns;  ///< By table. Null, or past the end, for a table without the component.
  const Keeper* keeper = nullptr;   ///< The first, which holds the values of components kept by this one.

  [[nodiscard]] std::byte* column(TableId table) const noexcept {
    return table < columns.size() ? columns[table] : nullptr;
  }

  template <class T>
  [[nodiscard]] T* value(Record record) const noexcept {
    std::byte* const first = column(record.table());
    if (first == nullptr) return nullptr;
    return reinterpret_cast<T*>(first) + (IsTag<T> ? 0 : record.row());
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
  Directory directory;
  TypeTable types;
};

}  // namespace tock::detail

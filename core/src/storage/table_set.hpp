#pragma once

#include "table.hpp"

#include <array>
#include <memory>
#include <optional>
#include <span>

namespace tock::detail {

/// Owns a world's tables.
///
/// A table that has entities is *in use*, and an empty one is *spare*. Spare tables are only a cache: they save making
/// the table again, and are recycled when there are many. So which of them exist, and which id a table has, must never
/// reach a result.
class TableSet {
 public:
  /// The stress harness lowers them, so that small worlds meet them too.
  struct Limits {
    std::size_t tables = max_tables;
    std::size_t spares = 4096;  ///< Or as many as are in use, if that is more.
  };

  struct Delete {
    void operator()(Table* table) const noexcept;
  };
  using Owned = std::unique_ptr<Table, Delete>;

  /// It keeps `id_marks` up to date.
  TableSet(Allocator& allocator, Vector<ChunkMark*>& id_marks);

  [[nodiscard]] Table& operator[](TableId id) const noexcept { return *by_id_[id]; }
  /// In iteration order: the tables in use, and a bounded number of spare ones. Out of date during an apply.
  [[nodiscard]] std::span<Table* const> in_order() const noexcept { return listed_; }
  /// Changes whenever `in_order` does.
  [[nodiscard]] std::uint64_t order_version() const noexcept { return order_version_; }
  /// The tables that have joined `in_order` since it had that version. Null if any have left, or it is too long ago.
  [[nodiscard]] std::optional<std::span<Table* const>> listed_since(std::uint64_t version) const noexcept {
    if (order_version_ - version > recently_listed_count_) return std::nullopt;
    return std::span{recently_listed_}
        .first(recently_listed_count_)
        .last(static_cast<std::size_t>(order_version_ - version));
  }
  /// A number that changes whenever the size of a table has. It also brings each component's `rows_version` up to date.
  [[nodiscard]] std::uint64_t count_resized() noexcept;
  /// In iteration order, with all the spare ones.
  [[nodiscard]] std::span<Table* const> all() const noexcept { return all_; }
  [[nodiscard]] std::size_t in_use() const noexcept { return in_use_; }

  /// The table of these components, which are in name order, or null. Naming its likely id saves a search.
  [[nodiscard]] Table* find(std::span<Component* const> components, TableId likely = no_table) const noexcept;

  /// Makes a table, and the room that `add` needs. Several must be added in the order in which they were made.
  [[nodiscard]] Owned make(std::span<Component* const> components);
  /// Gives an empty table an id.
  Table& add(Owned table) noexcept;
  [[nodiscard]] bool is_full() const noexcept { return all_.size() >= limits.tables; }

  /// Whether spare tables should go before another table is added.
  [[nodiscard]] bool needs_recycling() const noexcept;
  /// Whether `recycle` would destroy it.
  [[nodiscard]] static bool is_recyclable(const Table& table) noexcept {
    return table.rows_.size == 0 && table.pins_ == 0;
  }
  /// Destroys the spare tables that are not pinned. Plans must have forgotten them.
  void recycle() noexcept;

  /// Brings `in_order` and each component's list of tables up to date, when an apply ends or pauses.
  void update_order() noexcept {
    if (order_may_be_stale_) [[unlikely]]
      relist();
  }

  /// Frees all spare tables and spare rows, and numbers the tables anew. There must be no plans.
  void shrink(Directory& directory);

  Limits limits;

 private:
  friend class Table;

  void note_filled(Table& table) noexcept;
  void note_emptied() noexcept {
    --in_use_;
    order_may_be_stale_ = order_may_be_stale_ || lists_too_many();
  }

  /// Some spare tables stay listed, since schedules match their systems again whenever the list changes.
  [[nodiscard]] bool lists_too_many() const noexcept { return listed_.size() > 2 * in_use_ + 16; }
  void relist() noexcept;
  void list(Table& table) noexcept;
  void unlist_spares() noexcept;

  Allocator* allocator_;
  Vector<ChunkMark*>* id_marks_;
  std::size_t made_ = 0;  ///< All tables, with those that are still to be added.
  Vector<Owned> by_id_;   ///< Null where an id is free.
  Vector<Table*> all_;
  Vector<Table*> listed_;
  Vector<Table*> newly_filled_;  ///< Those that have been filled since `update_order`, and are not listed.
  Vector<Table*> resized_;       ///< Those that have gained or lost rows since `count_resized`.
  std::uint64_t rows_version_ = 0;
  std::array<Table*, 64> recently_listed_{};
  std::size_t recently_listed_count_ = 0;
  std::size_t in_use_ = 0;
  TableId lowest_free_id_ = no_table + 1;  ///< No id below it is free.
  std::uint64_t order_version_ = 0;
  bool order_may_be_stale_ = false;
};

}  // namespace tock::detail

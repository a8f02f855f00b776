#pragma once

#include <tock/core/detail/world_view.hpp>

#include "event_queue.hpp"

#include <cstddef>

namespace tock::detail {

/// What change detection keeps for one component. It exists only once a system watches that.
class ChangeLog {
 public:
  static constexpr ComponentType no_value{.name = "removal",
                                          .lifetime = {.copy = [](const ComponentType&, void*, const void*) {}}};

  ChangeLog(Storage& storage, Allocator& allocator) noexcept;

  /// Its events have no value, and are addressed to the entities that lost the component.
  [[nodiscard]] EventQueue& removals() noexcept { return removals_; }

  /// Starts to list removals, for a reader that may have been the first.
  void expect_removals() { removals_.make_room(holders_); }

  /// Makes room for an entity that is about to gain the component, and for its removal, which then cannot fail.
  void prepare(Cell cell) {
    if (index(cell) >= stamps_.size()) grow(cell);
    if (lists_removals()) removals_.make_room(holders_ + 1);
  }

  void added(Cell cell, Stamp now) noexcept {
    stamps_[index(cell)] = {now, now};
    ++holders_;
  }
  void overwritten(Cell cell, Stamp now) noexcept { stamps_[index(cell)].changed = now; }
  void removed(Entity entity) noexcept {
    --holders_;
    if (lists_removals()) static_cast<void>(removals_.list.append_in_room(entity));
  }

  [[nodiscard]] std::size_t holder_count() const noexcept { return holders_; }

  /// By cell.
  [[nodiscard]] std::span<const Stamps> stamps() const noexcept { return stamps_; }

  /// Reserves what `assign` will need.
  void make_room_for(std::size_t cell_count);
  /// Takes these stamps, or if there are none, counts every holder as just added.
  void assign(std::span<const Stamps> stamps, std::size_t holders, Stamp now) noexcept;

  void shrink(std::size_t cell_count);

 private:
  static std::size_t index(Cell cell) noexcept { return static_cast<std::size_t>(cell); }
  [[nodiscard]] bool lists_removals() const noexcept { return !removals_.next_to_read.empty(); }
  void grow(Cell cell);

  Storage* storage_;
  Vector<Stamps> stamps_;
  EventQueue removals_;
  std::size_t holders_ = 0;
};

}  // namespace tock::detail

#pragma once

#include <tock/core/prefetch.hpp>

#include "pipeline.hpp"

#include <array>

namespace tock::detail {

/// Asks for the memory that the next commands will touch, so that their cache misses overlap. It works on windows of
/// commands, in two steps: the records of one window, and then its rows, once the records have arrived.
class LookAhead {
 public:
  static constexpr std::uint32_t window = 8;

  explicit LookAhead(const Pipeline& pipeline) noexcept : pipeline_{pipeline} {}

  /// A small world is in the cache anyway.
  [[nodiscard]] bool is_worthwhile() const noexcept { return pipeline_.directory.size() >= 16'384; }

  /// Whether commands of this shape are likely to move their entities' values.
  [[nodiscard]] bool moves_rows(const Shape& shape) const noexcept {
    if (shape.verb == Verb::despawn) return true;
    const Plan* const plan = pipeline_.plans.find_recent(shape);
    return plan != nullptr && plan->moves_rows();
  }

  /// Adds a command to the window, which must have room.
  void add(const Shape& shape, Entity entity, bool moves_row) noexcept {
    TOCK_ASSERT(size_ < window);
    const Cell cell = pipeline_.directory.cell_for(entity);
    prefetch_to_write(&pipeline_.directory.record(cell));
    if (moves_row) {
      shapes_[size_] = &shape;
      cells_[size_++] = cell;
    } else {
      constexpr std::uint32_t near = 512;
      const auto index = static_cast<std::uint32_t>(cell);
      if (index - std::exchange(last_cell_, index) + near > 2 * near) ++far_count_;
    }
  }

  /// Asks for the rows of the window, and starts the next one. Without `with_values` it asks only for their ids.
  void next_window(bool with_values) noexcept {
    prefetch_transitions();
    for (const Cell cell : std::span{cells_}.first(std::exchange(size_, 0))) {
      // A shrink cannot happen during an apply, so the cell still exists.
      const Record record = pipeline_.directory.record(cell);
      if (record.table() != no_table) prefetch_row(pipeline_.tables[record.table()], record.row(), with_values);
    }
  }

  /// For how many commands since the last call it has asked for memory that the processor would not have fetched
  /// itself.
  [[nodiscard]] std::uint32_t take_far_count() noexcept { return std::exchange(far_count_, 0); }

 private:
  /// With hundreds of tables, the transitions do not stay in the cache from one tick to the next.
  void prefetch_transitions() const noexcept {
    if (pipeline_.tables.in_order().size() < many_tables) return;
    std::array<const Transition*, window> found;
    std::size_t count = 0;
    for (std::size_t index = 0; index < size_; ++index) {
      const Plan* const plan = pipeline_.plans.find_recent(*shapes_[index]);
      const TableId table = pipeline_.directory.record(cells_[index]).table();
      found[count] = plan != nullptr ? plan->known_transition(table) : nullptr;
      if (found[count] != nullptr) prefetch_to_read(found[count++]);
    }
    for (const Transition* transition : std::span{found}.first(count)) {
      prefetch_to_read(transition->to);
      for (std::size_t step = 0; step < transition->steps.size(); step += 2) prefetch_to_read(&transition->steps[step]);
    }
  }

  void prefetch_row(Table& table, Row row, bool with_values) noexcept {
    // The processor fetches a table ahead by itself while its rows are visited closely in order.
    Visit& last = visits_[table.id() % visits_.size()];
    const bool is_near = last.table == table.id() && row - last.row + 2 <= 4;
    last = {table.id(), row};
    if (is_near) return;
    ++far_count_;
    prefetch_to_write(table.entities() + row);
    if (!with_values) return;
    for (const Column& column : table.columns()) {
      const std::byte* const value = column.at(row);
      prefetch_to_write(value);
      if (column.value_size() > sizeof(std::uint64_t)) prefetch_to_write(value + column.value_size() - 1);
    }
  }

  static constexpr std::size_t many_tables = 64;

  struct Visit {
    TableId table = no_table;
    Row row = 0;
  };

  const Pipeline& pipeline_;
  std::size_t size_ = 0;
  std::uint32_t far_count_ = 0;
  std::uint32_t last_cell_ = 0;
  std::array<const Shape*, window> shapes_;
  std::array<Cell, window> cells_;
  std::array<Visit, 8> visits_{};
};

}  // namespace tock::detail

// Following the links of a tree jumps about in memory once the world has seen churn. A *sweep* goes through the tables
// in row order instead, and finishes each child whose parent is finished. The others wait for the next sweep.
//
// Which sweep finishes a child depends on row order and on the timing of threads. The child's value does not.
#include <tock/commands/parallel.hpp>
#include <tock/relations/hierarchy.hpp>

#include "passes.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>

namespace tock::detail {
namespace {

/// Consecutive rows of one table.
struct ChildRows {
  [[nodiscard]] std::size_t size() const noexcept { return entities.size(); }

  /// At most `most` rows, from `first` on.
  [[nodiscard]] ChildRows slice(std::size_t first, std::size_t most) const noexcept {
    const std::size_t count = std::min(most, size() - first);
    return {entities.subspan(first, count), &parents[first], &locals[first], &globals[first]};
  }

  std::span<const Entity> entities;
  const ChildOf* parents;
  const Transform* locals;
  const GlobalTransform* globals;
};

struct SweepTally {
  std::size_t finished = 0;
  std::size_t left = 0;  ///< Those that wait, and the rows that were skipped.
};

/// Sweeps the rows of one lane.
class Sweeper {
 public:
  Sweeper(const Composer& composer, Progress progress, bool is_first_sweep) noexcept
      : composer_{composer}, progress_{progress}, is_first_sweep_{is_first_sweep} {}

  /// Tries a few rows first, and skips the rest if most of those must wait. So a deep tree in scattered rows, or a
  /// table that comes before the table of its parents, wastes little time.
  [[nodiscard]] SweepTally sweep(const ChildRows& rows) const noexcept {
    constexpr std::size_t trial_size = 64;
    // A few children that wait among rows that were finished earlier say nothing about the rest.
    constexpr std::size_t margin = 8;
    SweepTally tally = sweep_block(rows.slice(0, trial_size));
    if (2 * tally.left > 3 * tally.finished + margin) return {tally.finished, rows.size() - tally.finished};
    for (std::size_t first = trial_size; first < rows.size(); first += block_size) {
      const SweepTally part = sweep_block(rows.slice(first, block_size));
      tally.finished += part.finished;
      tally.left += part.left;
    }
    return tally;
  }

 private:
  static constexpr std::size_t block_size = 1024;

  struct Child {
    std::uint32_t row;
    Cell cell;
    Cell parent;
    const GlobalTransform* inherited;
  };
  using Children = std::array<Child, block_size>;

  /// A parent's record and its matrix are two cache misses in a row. So each is asked for some rows ahead of its use.
  [[nodiscard]] SweepTally sweep_block(const ChildRows rows) const noexcept {
    constexpr std::size_t lead = 16;
    // The compiler can keep a local copy in registers across the atomic operations.
    const Sweeper self = *this;
    Children children;
    const std::size_t count = self.list_unfinished(rows, children);
    std::size_t waiting = 0;
    for (std::size_t step = 0; step < count + 2 * lead; ++step) {
      if (step < count) self.find_parent(rows, children[step]);
      if (step >= lead && step - lead < count) self.find_values(rows, children[step - lead]);
      if (step >= 2 * lead && !self.try_finish(rows, children[step - 2 * lead]))
        children[waiting++] = children[step - 2 * lead];
    }
    // A despawn fills its gaps from the end of the table, which puts many children just before their parents. So those
    // that wait get one more try, backwards.
    std::size_t left = waiting;
    while (waiting != 0) {
      if (self.try_finish(rows, children[--waiting])) --left;
    }
    return {count - left, left};
  }

  /// Fills in the row and the cell of each unfinished child, and returns how many there are.
  TOCK_DETAIL_INLINE std::size_t list_unfinished(const ChildRows& rows, Children& children) const noexcept {
    for (std::uint32_t row = 0; row < rows.size(); ++row) {
      children[row].row = row;
      children[row].cell = composer_.cells.of_living(rows.entities[row]);
      progress_.prefetch(children[row].cell);
    }
    if (is_first_sweep_) return rows.size();
    std::size_t count = 0;
    for (std::uint32_t row = 0; row < rows.size(); ++row) {
      // A branch here would be hard to predict.
      const Cell cell = children[row].cell;
      children[count].row = row;
      children[count].cell = cell;
      count += progress_.is_finished(cell) ? 0U : 1U;
    }
    return count;
  }

  TOCK_DETAIL_INLINE void find_parent(const ChildRows& rows, Child& child) const noexcept {
    child.parent = composer_.cells.of_living(rows.parents[child.row].target);
    composer_.cells.prefetch(child.parent);
    progress_.prefetch(child.parent);
  }

  TOCK_DETAIL_INLINE void find_values(const ChildRows& rows, Child& child) const noexcept {
    child.inherited = composer_.globals.find(child.parent);
    prefetch_to_read(child.inherited);
    prefetch_to_read(&rows.locals[child.row].scale.z);
    prefetch_to_write(&rows.globals[child.row]);
    // Once a world has had a snapshot or a checksum, storing reads this record to mark the chunk.
    composer_.cells.prefetch(child.cell);
  }

  /// Returns false if the child must wait. A finished parent has both halves, so `inherited` is not null then.
  TOCK_DETAIL_INLINE bool try_finish(const ChildRows& rows, const Child& child) const noexcept {
    const unsigned above = progress_.of(child.parent);
    if ((above & Progress::finished) == 0) return false;
    const bool has_moved = ((above | progress_.of(child.cell)) & Progress::moved) != 0;
    if (has_moved)
      composer_.store(child.cell, rows.globals[child.row], compose(*child.inherited, rows.locals[child.row]));
    progress_.finish(child.cell, has_moved);
    return true;
  }

  Composer composer_;
  Progress progress_;
  bool is_first_sweep_;
};

/// Notes which lanes a sweep has left work in, by the address of their rows. Two lanes may share a flag, which only
/// makes the next sweep look at both.
class LanesLeft {
 public:
  void add(const Entity* rows) noexcept { flags_[index_of(rows)].store(true, std::memory_order_relaxed); }

  [[nodiscard]] bool may_contain(const Entity* rows) const noexcept {
    return flags_[index_of(rows)].load(std::memory_order_relaxed);
  }

 private:
  static std::size_t index_of(const Entity* rows) noexcept {
    return static_cast<std::size_t>(std::uint64_t{reinterpret_cast<std::uintptr_t>(rows)} * 0x9e3779b97f4a7c15U >> 53U);
  }

  std::array<std::atomic<bool>, 2048> flags_{};
};

}  // namespace

Result<bool> sweep_children(World& world, Executor& executor, const Composer& composer, Progress progress) {
  LanesLeft lanes_left;
  std::atomic<std::size_t> children{0};
  std::atomic<std::size_t> finished{0};
  for (bool is_first = true;; is_first = false) {
    const Sweeper sweeper{composer, progress, is_first};
    const auto sweep_lane = [&](std::span<const Entity> entities, std::span<const ChildOf> parents,
                                std::span<const Transform> locals, std::span<const GlobalTransform> globals,
                                IncludeHidden) {
      if (!is_first && !lanes_left.may_contain(entities.data())) return;
      const SweepTally tally = sweeper.sweep({entities, parents.data(), locals.data(), globals.data()});
      if (tally.left != 0) lanes_left.add(entities.data());
      if (is_first) children += entities.size();
      finished += tally.finished;
    };
    const std::size_t before = finished;
    if (Result<void> swept = parallel_each(world, executor, sweep_lane); !swept) return std::move(swept).error();
    if (finished == children) return true;
    // A sweep may look at every row, so another follows only if this one got somewhere.
    if (finished - before <= children / 16) return false;
  }
}

}  // namespace tock::detail

// Consecutive commands that take one transition are decided in turn, and committed together.
#include "../support/scope_exit.hpp"
#include "move_steps.hpp"

#include <algorithm>
#include <array>

namespace tock::detail {
namespace {

/// The extras of a transition that adds or removes one sparse component and does no more outside tables.
template <Effect What>
struct OneSparse {
  struct SideEffect {
    [[nodiscard]] static bool adds() noexcept { return What == Effect::added; }

    static constexpr Effect effect = What;
    SparseSet* sparse;
    ChangeLog* changes = nullptr;
  };

  [[nodiscard]] static bool describes(const Transition& transition) noexcept {
    if (transition.side_effects.size() != 1 || transition.origin_bits.size() != 1) return false;
    const Transition::SideEffect& side = transition.side_effects[0];
    return side.effect == What && side.sparse != nullptr && side.changes == nullptr && transition.checks.empty() &&
           !transition.marks;
  }

  explicit OneSparse(const Transition& transition) noexcept : side_effects{{{transition.side_effects[0].sparse}}} {}

  [[nodiscard]] bool fits_sparse(Cell cell) const noexcept {
    return side_effects[0].sparse->has(cell) != SideEffect::adds();
  }

  static constexpr bool is_plain = false;
  static constexpr bool marks = false;
  static constexpr bool is_removal = What == Effect::removed;
  static constexpr std::array<Transition::Guard, 0> checks{};
  std::array<SideEffect, 1> side_effects;
};

/// The first commands of a batch, as far as they have been placed and not yet committed.
class MoveList {
 public:
  MoveList(Pipeline& pipeline, const Transition& transition, Batch& batch, Row limit) noexcept
      : pipeline_{pipeline},
        directory_{pipeline.directory},
        transition_{transition},
        batch_{batch},
        payloads_{batch.values(0)},
        limit_{limit},
        sizes_{transition.from != nullptr ? transition.from->size() : 0, transition.to->size()} {}

  // These two add commands until the list is full, or one is rejected or takes another transition.

  [[nodiscard]] Rejection add_spawns() {
    while (size_ < limit_) {
      if (transition_.is_plain && add_neighbouring_spawns()) continue;
      const Command command{payload(size_), directory_.claim(batch_.entity(size_))};
      if (command.cell == Cell::none) return rejection_of(out_of_ids());
      // This leaves a cell alone once it is occupied.
      const ScopeExit give_back{[&] { directory_.unclaim(command.cell); }};
      if (Rejection rejection = decide(transition_, command, size_)) return rejection;
      place_spawn(directory_, *transition_.to, command.entity(), command.cell);
      link(pipeline_, transition_, command);
      cells_[size_++] = command.cell;
    }
    return {};
  }

  [[nodiscard]] TOCK_DETAIL_INLINE Rejection add_moves(const auto& extras) {
    Directory& directory = directory_;
    Table& from = *transition_.from;
    Table& to = *transition_.to;
    const TableId table = from.id();
    while (size_ < limit_) {
      if (extras.is_plain && add_moves_from_table()) continue;
      const Row index = size_;
      const Entity entity = *reinterpret_cast<const Entity*>(payload(index));
      const Command command{payload(index), directory.cell_for(entity)};
      const Record record = directory.record(command.cell);
      if (!record.is_of(entity, table) || !extras.fits_sparse(command.cell)) break;
      if (Rejection rejection = decide(extras, command, index)) return rejection;
      place_move(directory, transition_, from, to, entity, command.cell, record.row());
      link(pipeline_, extras, command);
      rows_[index] = record.row();
      cells_[index] = command.cell;
      size_ = index + 1;
    }
    return {};
  }

  /// The batch has then given up these commands.
  void commit() noexcept {
    if (size_ == 0) return;
    if (!pipeline_.listeners.empty())
      tell_listeners(pipeline_.listeners, transition_, payloads_, size_, Cause::command);
    unlink(transition_, {cells_.data(), size_});
    move_columns(transition_, std::span<const Row>{rows_.data(), size_}, size_, sizes_, payloads_);
    finish(pipeline_, transition_, {cells_.data(), size_}, payloads_);
    batch_.advance(size_);
  }

 private:
  [[nodiscard]] std::byte* payload(Row index) const noexcept { return payloads_.first + index * payloads_.stride; }

  [[nodiscard]] TOCK_DETAIL_INLINE Rejection decide(const auto& extras, Command command, Row index) const {
    Rejection rejection = check(extras, command);
    // Sparse values cannot move while some are pending, so there is room for the whole block from its start.
    if (!rejection) prepare(pipeline_, extras, command.cell, index == 0 ? limit_ : 0);
    return rejection;
  }

  // These two are for plain transitions. They stop before the first command that needs a closer look, and return
  // whether they have added any.

  /// Those whose ids ascend among 64 neighbours, as one spawner's do.
  bool add_neighbouring_spawns() noexcept {
    constexpr std::uint64_t offset_bits = std::uint64_t{63} << epoch_bits;
    const Entity first = batch_.entity(size_);
    const auto base = static_cast<std::uint32_t>(directory_.paged_cell_for(first)) & ~63U;
    if (base < Directory::page_size || epoch_of(first) == 0) return false;
    if (transition_.marks && base >= pipeline_.write_marks.size()) return false;
    Table::Appender rows{*transition_.to};
    std::uint64_t allowed = ~directory_.occupancy_around(Cell{base});
    std::uint64_t taken = 0;
    const Row limit = limit_;
    const std::size_t stride = payloads_.stride;
    Row end = size_;
    for (const std::byte* next = payload(end); end < limit; ++end, next += stride) {
      const Entity entity = *reinterpret_cast<const Entity*>(next);
      const auto offset = static_cast<std::uint32_t>(place_of(entity) % 64);
      if (((entity.to_bits() ^ first.to_bits()) & ~offset_bits) != 0 || (allowed >> offset & 1U) == 0) break;
      allowed &= ~std::uint64_t{1} << offset;
      taken |= std::uint64_t{1} << offset;
      directory_.update(cells_[end] = Cell{base + offset}, rows.stage(entity));
    }
    for (const Row linked = link_up_to(end); end != linked;) {
      directory_.update(cells_[--end], Record{});
      taken ^= std::uint64_t{1} << static_cast<std::uint32_t>(cells_[end]) % 64;
    }
    rows.keep(end - size_);
    directory_.occupy_around(Cell{base}, taken, end - size_);
    return std::exchange(size_, end) != end;
  }

  /// Those whose entities are in the transition's table.
  bool add_moves_from_table() noexcept {
    if (transition_.marks && pipeline_.write_marks.size() < directory_.cell_count()) return false;
    // A keeper that stops early wastes the look at the rest.
    constexpr Row most_for_keeper = 64;
    const Row limit = transition_.checks.empty() ? limit_ : std::min(limit_, size_ + most_for_keeper);
    Directory& directory = directory_;
    Table& from = *transition_.from;
    Table& to = *transition_.to;
    const TableId table = from.id();
    const std::size_t stride = payloads_.stride;
    Row end = size_;
    for (const std::byte* next = payload(end); end < limit; ++end, next += stride) {
      const Entity entity = *reinterpret_cast<const Entity*>(next);
      const Cell cell = cells_[end] = directory.cell_for(entity);
      const Record record = directory.record(cell);
      if (!record.is_of(entity, table)) break;
      place_move(directory, transition_, from, to, entity, cell, rows_[end] = record.row());
    }
    end = link_up_to(end);
    return std::exchange(size_, end) != end;
  }

  /// Shows the keeper the commands from the next one up to `end`, and returns where it stopped.
  [[nodiscard]] Row link_up_to(Row end) const noexcept {
    if (transition_.checks.empty() || end == size_) return end;
    const Transition::Guard& guard = transition_.checks.front();
    const Keeper::Writes writes{
        {&cells_[size_], end - size_}, payload(size_) + guard.offset, payloads_.stride, transition_.from == nullptr};
    return size_ + static_cast<Row>(guard.keeper->link_many(writes));
  }

  Pipeline& pipeline_;
  Directory& directory_;
  const Transition& transition_;
  Batch& batch_;
  Strided payloads_;
  Row limit_;
  SizesBefore sizes_;
  Row size_ = 0;
  std::array<Row, batch_rows> rows_;  ///< Not for spawns.
  std::array<Cell, batch_rows> cells_;
};

}  // namespace

Rejection apply_block(Pipeline& pipeline, const Transition& transition, Batch& batch) {
  TOCK_ASSERT(!transition.runs_alone);
  Row limit = std::min(batch.size(), pipeline.block_limit);
  if (transition.from != transition.to) {
    // A table of a few rows should not make another grow by hundreds.
    if (transition.from != nullptr) limit = std::min(limit, transition.from->size());
    limit = transition.to->reserve(limit);
    if (limit == 0) return reject(batch, too_many_rows());
  }
  Rejection rejection;
  {
    MoveList moves{pipeline, transition, batch, limit};
    // The commands before a throw take effect too.
    const ScopeExit commit{[&] { moves.commit(); }};
    if (transition.from == nullptr) {
      rejection = moves.add_spawns();
    } else if (OneSparse<Effect::added>::describes(transition)) {
      rejection = moves.add_moves(OneSparse<Effect::added>{transition});
    } else if (OneSparse<Effect::removed>::describes(transition)) {
      rejection = moves.add_moves(OneSparse<Effect::removed>{transition});
    } else {
      rejection = moves.add_moves(transition);
    }
  }
  if (rejection) return reject(batch, std::move(rejection));
  return {};
}

}  // namespace tock::detail

#pragma once

#include "batch.hpp"
#include "plan.hpp"
#include "state/engine.hpp"

#include <array>
#include <span>

namespace tock::detail {

/// Takes entities through one transition. Ids and records move at once, so that each command sees the ones before it.
/// Values follow column by column when the mover is destroyed, and then the batch has given up those commands.
class MoveList {
 public:
  MoveList(Engine& engine, const Transition& transition, Batch& batch) noexcept
      : engine_{&engine},
        directory_{&engine.directory},
        side_effects_{transition.side_effects},
        transition_{&transition},
        batch_{&batch},
        from_size_{transition.from != nullptr ? transition.from->size() : 0},
        to_size_{transition.to->size()} {}
  MoveList(const MoveList&) = delete;
  MoveList& operator=(const MoveList&) = delete;

  ~MoveList() {
    const std::span<const Row> rows{rows_.data(), count_};
    if (transition_->from == transition_->to) {
      for (const auto& [to, offset] : transition_->written) to->overwrite(rows, batch_->values(offset));
    } else {
      for (const auto& [from, to] : transition_->carried) from->move_out(rows, from_size_, *to, to_size_);
      for (Column* column : transition_->dropped) column->erase(rows, from_size_);
      for (const auto& [to, offset] : transition_->written) to->take(to_size_, count_, batch_->values(offset));
      for (Column* column : transition_->defaulted) column->construct(to_size_, count_);
    }
    for (const Transition::SideEffect& side_effect : side_effects_) {
      if (side_effect.sparse != nullptr) move_values(side_effect);
    }
    if (transition_->marks) {
      for (const Cell cell : cells()) engine_->write_marks[static_cast<std::size_t>(cell)] = WriteMark::written;
    }
    for (const auto& [type, offset] : transition_->unused) batch_->destroy(*type, offset, count_);
    batch_->advance(count_);
  }

  [[nodiscard]] Row count() const noexcept { return count_; }
  [[nodiscard]] std::span<const Cell> cells() const noexcept { return {cells_.data(), count_}; }

  /// Makes room for what the entity is about to gain outside the tables.
  void prepare(Cell cell) {
    if (transition_->marks) engine_->cover_marks(*directory_);
    for (const Transition::SideEffect& side_effect : side_effects_) {
      if (side_effect.effect != Effect::added && side_effect.effect != Effect::defaulted) continue;
      if (side_effect.sparse != nullptr) side_effect.sparse->cover(cell);
      if (side_effect.changes != nullptr) side_effect.changes->prepare(cell);
    }
  }

  // For each of these, the destination must have a reserved row, and the cell must be prepared.

  void spawn(Entity entity, Cell cell) noexcept {
    directory_->occupy(cell, transition_->to->add_row(entity));
    cells_[count_++] = cell;
    note_asides(entity, cell);
  }

  void move(Entity entity, Cell cell) noexcept {
    cells_[count_] = cell;
    const Row row = rows_[count_++] = directory_->record(cell).row();
    note_asides(entity, cell);
    if (transition_->from == transition_->to) return;
    transition_->from->drop_row(row, *directory_);
    directory_->update(cell, transition_->to->add_row(entity));
  }

  // The first two are for plain transitions. They take the next commands as far as those are simple, and up to `limit`
  // in all. The first that is not is left to the calls above.

  /// Those whose ids ascend among 64 neighbours, as one spawner's do.
  void spawn_many(Row limit) noexcept {
    constexpr std::uint64_t offset_bits = std::uint64_t{63} << epoch_bits;
    const Entity first = batch_->entity(count_);
    const auto base = static_cast<std::uint32_t>(directory_->paged_cell_for(first)) & ~63U;
    if (base < Directory::page_size || epoch_of(first) == 0) return;
    if (transition_->marks && base >= engine_->write_marks.size()) return;

    Table::Appender rows{*transition_->to};
    const auto [payloads, stride] = batch_->values(0);
    std::uint64_t allowed = ~directory_->occupancy_around(Cell{base});
    std::uint64_t taken = 0;
    Row end = count_;
    for (const std::byte* payload = payloads + end * stride; end < limit; ++end, payload += stride) {
      const Entity entity = *reinterpret_cast<const Entity*>(payload);
      const auto offset = static_cast<std::uint32_t>(place_of(entity) % 64);
      if (((entity.to_bits() ^ first.to_bits()) & ~offset_bits) != 0 || (allowed >> offset & 1U) == 0) break;
      allowed &= ~std::uint64_t{1} << offset;
      taken |= std::uint64_t{1} << offset;
      directory_->update(cells_[end] = Cell{base + offset}, rows.stage(entity));
    }
    for (const Row linked = link_up_to(end); end != linked;) {
      directory_->update(cells_[--end], Record{});
      taken ^= std::uint64_t{1} << static_cast<std::uint32_t>(cells_[end]) % 64;
    }
    rows.keep(end - count_);
    directory_->occupy_around(Cell{base}, taken, end - count_);
    count_ = end;
  }

  /// Those whose entities are in the transition's table. Keepers are told of writes, and not of removals.
  void move_many(Row limit) noexcept {
    Table& from = *transition_->from;
    Table& to = *transition_->to;
    const TableId table = from.id();
    const auto [payloads, stride] = batch_->values(0);
    Row end = count_;
    for (const std::byte* payload = payloads + end * stride; end < limit; ++end, payload += stride) {
      const Entity entity = *reinterpret_cast<const Entity*>(payload);
      const Cell cell = cells_[end] = directory_->cell_for(entity);
      const Record record = directory_->record(cell);
      if (!record.is_of(entity, table)) break;
      rows_[end] = record.row();
      if (&from == &to) continue;
      from.drop_row(record.row(), *directory_);
      directory_->update(cell, to.add_row(entity));
    }
    count_ = &from == &to ? link_up_to(end) : end;
  }

  /// The same for a transition of one sparse component. Its index must cover every cell.
  void move_many_sparse(Row limit) noexcept {
    SparseSet& set = *side_effects_[0].sparse;
    const auto each = [&, this](bool had, auto change) {
      const TableId table = transition_->from->id();
      const auto [payloads, stride] = batch_->values(0);
      Row end = count_;
      for (const std::byte* payload = payloads + end * stride; end < limit; ++end, payload += stride) {
        const Entity entity = *reinterpret_cast<const Entity*>(payload);
        const Cell cell = cells_[end] = directory_->cell_for(entity);
        if (!directory_->record(cell).is_of(entity, table) || set.has(cell) != had) break;
        change(cell);
      }
      count_ = end;
    };
    switch (side_effects_[0].effect) {
      case Effect::removed: return each(true, [&set](Cell cell) { set.drop(cell); });
      case Effect::overwritten: return each(true, [&set](Cell cell) { set.overwrite(cell); });
      default: return each(false, [&set](Cell cell) { set.add(cell); });
    }
  }

 private:
  /// Shows the keeper the commands from the next one up to `end`, and returns where it stopped.
  [[nodiscard]] Row link_up_to(Row end) const noexcept {
    if (transition_->guards.empty() || end == count_) return end;
    const Transition::Guard& guard = transition_->guards.front();
    const auto [values, stride] = batch_->values(guard.offset);
    return count_ +
           static_cast<Row>(guard.keeper->link_many(
               {{&cells_[count_], end - count_}, values + count_ * stride, stride, transition_->from == nullptr}));
  }

  void note_asides(Entity entity, Cell cell) noexcept {
    for (const auto& [sparse, changes, effect, offset] : side_effects_) {
      if (effect == Effect::removed) {
        if (sparse != nullptr) sparse->drop(cell);
        if (changes != nullptr) changes->removed(entity);
      } else if (effect == Effect::overwritten) {
        if (sparse != nullptr) sparse->overwrite(cell);
        if (changes != nullptr) changes->overwritten(cell, engine_->clock);
      } else {
        if (sparse != nullptr) sparse->add(cell);
        if (changes != nullptr) changes->added(cell, engine_->clock);
      }
    }
  }

  void move_values(const Transition::SideEffect& side_effect) noexcept {
    switch (side_effect.effect) {
      case Effect::added: return side_effect.sparse->take_values(count_, batch_->values(side_effect.offset));
      case Effect::defaulted: return side_effect.sparse->construct_values(count_);
      case Effect::overwritten: return side_effect.sparse->overwrite_values(batch_->values(side_effect.offset));
      case Effect::removed: return side_effect.sparse->erase_values();
    }
  }

  Engine* engine_;
  Directory* directory_;
  std::span<const Transition::SideEffect> side_effects_;
  const Transition* transition_;
  Batch* batch_;
  Row from_size_;
  Row to_size_;
  Row count_ = 0;
  std::array<Row, batch_rows> rows_;
  std::array<Cell, batch_rows> cells_;
};

/// Makes room for up to `wanted` entities to take a transition, and returns for how many there is room.
[[nodiscard]] inline Row reserve_rows(const Transition* transition, Row wanted) {
  if (transition == nullptr) return 0;
  for (const Transition::SideEffect& side_effect : transition->side_effects) {
    if (side_effect.sparse != nullptr &&
        (side_effect.effect == Effect::added || side_effect.effect == Effect::defaulted))
      side_effect.sparse->reserve(wanted);
  }
  return transition->from == transition->to ? wanted : transition->to->reserve(wanted);
}

}  // namespace tock::detail

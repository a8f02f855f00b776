#pragma once

#include "pipeline.hpp"
#include "storage/move_values.hpp"

#include <array>

namespace tock::detail {

/// A block of commands that take one transition: the first ones of a batch.
///
/// Adding a command moves its id and record at once, so that the next is decided on what the earlier ones left.
/// `commit` then moves all the values, a column at a time. With a `Capacity` of one, the same code compiles to a single
/// move.
template <Row Capacity>
class MoveList {
 public:
  MoveList(Pipeline& pipeline, const Transition& transition, Batch& batch) noexcept
      : pipeline_{pipeline},
        directory_{pipeline.directory},
        transition_{transition},
        batch_{batch},
        from_size_{transition.from != nullptr ? transition.from->size() : 0},
        to_size_{transition.to->size()} {}
  MoveList(const MoveList&) = delete;
  MoveList& operator=(const MoveList&) = delete;
  ~MoveList() = default;

  [[nodiscard]] Row size() const noexcept { return size_; }

  /// Makes room for what the entity is about to gain outside the tables.
  TOCK_DETAIL_INLINE void prepare(Cell cell) const {
    if (transition_.marks && !transition_.is_removal) pipeline_.cover_marks(directory_);
    for (const Transition::SideEffect& side : transition_.side_effects) {
      if (side.adds() && side.sparse != nullptr) side.sparse->cover(cell);
      if (side.adds() && side.changes != nullptr) side.changes->prepare(cell);
    }
  }

  // For these two, the destination must have a reserved row, and the cell must be prepared.

  TOCK_DETAIL_INLINE void add_spawn(Entity entity, Cell cell) noexcept {
    TOCK_ASSERT(size_ < Capacity && transition_.from == nullptr);
    directory_.occupy(cell, transition_.to->add_row(entity));
    cells_[size_++] = cell;
    if (transition_.has_side_effects) start_side_effects(entity, cell);
  }

  TOCK_DETAIL_INLINE void add_move(Entity entity, Cell cell) noexcept {
    TOCK_ASSERT(size_ < Capacity && directory_.record(cell).is_of(entity, transition_.from->id()));
    const Row row = directory_.record(cell).row();
    cells_[size_] = cell;
    rows_[size_++] = row;
    if (transition_.from != transition_.to) change_table(entity, cell, row);
    if (transition_.has_side_effects) start_side_effects(entity, cell);
  }

  // These two are for plain transitions. They add the next commands, up to `limit` in all, and stop before the first
  // that needs a closer look.

  /// Those whose ids ascend among 64 neighbours, as one spawner's do.
  void add_neighbouring_spawns(Row limit) noexcept {
    constexpr std::uint64_t offset_bits = std::uint64_t{63} << epoch_bits;
    const Entity first = batch_.entity(size_);
    const auto base = static_cast<std::uint32_t>(directory_.paged_cell_for(first)) & ~63U;
    if (base < Directory::page_size || epoch_of(first) == 0) return;
    if (transition_.marks && base >= pipeline_.write_marks.size()) return;
    Table::Appender rows{*transition_.to};
    const auto [payloads, stride] = batch_.values(0);
    std::uint64_t allowed = ~directory_.occupancy_around(Cell{base});
    std::uint64_t taken = 0;
    Row end = size_;
    for (const std::byte* payload = payloads + end * stride; end < limit; ++end, payload += stride) {
      const Entity entity = *reinterpret_cast<const Entity*>(payload);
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
    size_ = end;
  }

  /// Those whose entities are in the transition's table.
  void add_moves_from_table(Row limit) noexcept {
    // A keeper that stops early wastes the look at the rest.
    constexpr Row most_for_keeper = 64;
    if (!transition_.checks.empty()) limit = std::min(limit, size_ + most_for_keeper);
    const bool stays = transition_.from == transition_.to;
    const TableId table = transition_.from->id();
    const auto [payloads, stride] = batch_.values(0);
    Row end = size_;
    for (const std::byte* payload = payloads + end * stride; end < limit; ++end, payload += stride) {
      const Entity entity = *reinterpret_cast<const Entity*>(payload);
      const Cell cell = cells_[end] = directory_.cell_for(entity);
      const Record record = directory_.record(cell);
      if (!record.is_of(entity, table)) break;
      rows_[end] = record.row();
      if (!stays) change_table(entity, cell, record.row());
    }
    size_ = stays ? link_up_to(end) : end;
  }

  /// Tells the listeners, and moves the values. The batch has then given up these commands.
  TOCK_DETAIL_INLINE void commit(Cause cause) noexcept {
    if (size_ == 0) return;
    // A constant, if the compiler is to drop the loops.
    const Row count = Capacity == 1 ? 1 : size_;
    if (transition_.has_keepers) {
      for (const Transition::Guard& guard : transition_.unlinks) guard.keeper->unlink({cells_.data(), count});
    }
    if (!pipeline_.listeners.empty()) [[unlikely]]
      notify(pipeline_.listeners, transition_, batch_, count, cause);
    move_columns(count);
    if (transition_.has_side_effects) finish_side_effects(count);
    batch_.advance(count);
  }

 private:
  TOCK_DETAIL_INLINE void change_table(Entity entity, Cell cell, Row row) const noexcept {
    transition_.from->drop_row(row, directory_);
    directory_.update(cell, transition_.to->add_row(entity));
  }

  /// Shows the keeper the commands from the next one up to `end`, and returns where it stopped.
  [[nodiscard]] Row link_up_to(Row end) const noexcept {
    if (transition_.checks.empty() || end == size_) return end;
    const Transition::Guard& guard = transition_.checks.front();
    const auto [values, stride] = batch_.values(guard.offset);
    const Keeper::Writes writes{
        {&cells_[size_], end - size_}, values + size_ * stride, stride, transition_.from == nullptr};
    return size_ + static_cast<Row>(guard.keeper->link_many(writes));
  }

  TOCK_DETAIL_INLINE void start_side_effects(Entity entity, Cell cell) const noexcept {
    for (const auto& [sparse, changes, effect, offset] : transition_.side_effects) {
      if (effect == Effect::removed) {
        if (sparse != nullptr) sparse->drop(cell);
        if (changes != nullptr) changes->removed(entity);
      } else if (effect == Effect::overwritten) {
        if (sparse != nullptr) sparse->overwrite(cell);
        if (changes != nullptr) changes->overwritten(cell, pipeline_.clock);
      } else {
        if (sparse != nullptr) sparse->add(cell);
        if (changes != nullptr) changes->added(cell, pipeline_.clock);
      }
    }
  }

  static void notify(const Listeners& listeners, const Transition& transition, const Batch& batch, Row count,
                     Cause cause) noexcept {
    EntryKind kind = transition.from == nullptr ? EntryKind::spawn : EntryKind::insert;
    if (transition.is_removal) kind = EntryKind::remove;
    for (Row index = 0; index < count; ++index) {
      const void* const values = transition.is_removal ? nullptr : batch.value(index, 0);
      listeners.note({kind, batch.entity(index), transition.named, values, {}, cause});
    }
  }

  TOCK_DETAIL_INLINE void move_columns(Row count) const noexcept {
    using Kind = Transition::ColumnStep::Kind;
    const std::span<const Row> rows{rows_.data(), count};
    for (const auto& [from, to, offset, kind] : transition_.steps) {
      if (kind == Kind::carry) {
        move_values(*from, rows, from_size_, *to, to_size_);
      } else if (kind == Kind::write) {
        take_values(*to, to_size_, count, batch_.values(offset));
      } else if (kind == Kind::drop) {
        erase_values(*from, rows, from_size_);
      } else if (kind == Kind::overwrite) {
        overwrite_values(*to, rows, batch_.values(offset));
      } else {
        to->construct(to_size_, count);
      }
    }
  }

  TOCK_DETAIL_INLINE void finish_side_effects(Row count) const noexcept {
    for (const auto& [sparse, changes, effect, offset] : transition_.side_effects) {
      if (sparse == nullptr) continue;
      switch (effect) {
        case Effect::added: sparse->take_values(count, batch_.values(offset)); break;
        case Effect::defaulted: sparse->construct_values(count); break;
        case Effect::overwritten: sparse->overwrite_values(batch_.values(offset)); break;
        case Effect::removed: sparse->erase_values(); break;
      }
    }
    for (Row index = 0; transition_.marks && index < count; ++index)
      pipeline_.write_marks[static_cast<std::size_t>(cells_[index])] = WriteMark::written;
    for (const auto& [type, offset] : transition_.unused) batch_.destroy(*type, offset, count);
  }

  Pipeline& pipeline_;
  Directory& directory_;
  const Transition& transition_;
  Batch& batch_;
  Row from_size_;
  Row to_size_;
  Row size_ = 0;
  std::array<Row, Capacity> rows_;  ///< Where each entity was, when its turn came. Not for spawns.
  std::array<Cell, Capacity> cells_;
};

}  // namespace tock::detail

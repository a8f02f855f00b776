#pragma once

#include "batch.hpp"
#include "engine.hpp"
#include "plan.hpp"

#include <array>
#include <span>

namespace tock::detail {

/// Takes entities through one transition. Ids and records move at once, so that each command sees the ones before it.
/// Values follow column by column when the mover is destroyed, and then the batch has given up those commands.
class RowMover {
 public:
  RowMover(Engine& engine, const Transition& transition, Batch& batch) noexcept
      : directory_{&engine.directory},
        asides_{transition.asides},
        now_{engine.clock},
        transition_{&transition},
        batch_{&batch},
        from_size_{transition.from != nullptr ? transition.from->size() : 0},
        to_size_{transition.to->size()} {}
  RowMover(const RowMover&) = delete;
  RowMover& operator=(const RowMover&) = delete;

  ~RowMover() {
    const std::span<const Row> rows{rows_.data(), count_};
    if (transition_->from == transition_->to) {
      for (const auto& [to, offset] : transition_->written) to->overwrite(rows, batch_->values(offset));
    } else {
      for (const auto& [from, to] : transition_->carried) from->move_out(rows, from_size_, *to, to_size_);
      for (Column* column : transition_->dropped) column->erase(rows, from_size_);
      for (const auto& [to, offset] : transition_->written) to->take(to_size_, count_, batch_->values(offset));
      for (Column* column : transition_->defaulted) column->construct(to_size_, count_);
    }
    for (const Transition::Aside& aside : asides_) {
      if (aside.sparse != nullptr) move_values(aside);
    }
    for (const auto& [type, offset] : transition_->unused) batch_->destroy(*type, offset, count_);
    batch_->advance(count_);
  }

  [[nodiscard]] Row count() const noexcept { return count_; }

  /// Makes room for what the entity is about to gain outside the tables.
  void prepare(Cell cell) {
    for (const Transition::Aside& aside : asides_) {
      if (aside.effect != Effect::added && aside.effect != Effect::defaulted) continue;
      if (aside.sparse != nullptr) aside.sparse->cover(cell);
      if (aside.changes != nullptr) aside.changes->prepare(cell);
    }
  }

  // For each of these, the destination must have a reserved row, and the cell must be prepared.

  void spawn(Entity entity, Cell cell) noexcept {
    directory_->occupy(cell, transition_->to->add_row(entity));
    ++count_;
    note_asides(entity, cell);
  }

  void move(Entity entity, Cell cell) noexcept {
    const Row row = rows_[count_++] = directory_->record(cell).row();
    note_asides(entity, cell);
    if (transition_->from == transition_->to) return;
    transition_->from->drop_row(row, *directory_);
    directory_->update(cell, transition_->to->add_row(entity));
  }

 private:
  void note_asides(Entity entity, Cell cell) noexcept {
    for (const auto& [sparse, changes, effect, offset] : asides_) {
      if (effect == Effect::removed) {
        if (sparse != nullptr) sparse->drop(cell);
        if (changes != nullptr) changes->removed(entity);
      } else if (effect == Effect::overwritten) {
        if (sparse != nullptr) sparse->overwrite(cell);
        if (changes != nullptr) changes->overwritten(cell, now_);
      } else {
        if (sparse != nullptr) sparse->add(cell);
        if (changes != nullptr) changes->added(cell, now_);
      }
    }
  }

  void move_values(const Transition::Aside& aside) noexcept {
    switch (aside.effect) {
      case Effect::added: return aside.sparse->take_values(count_, batch_->values(aside.offset));
      case Effect::defaulted: return aside.sparse->construct_values(count_);
      case Effect::overwritten: return aside.sparse->overwrite_values(batch_->values(aside.offset));
      case Effect::removed: return aside.sparse->erase_values();
    }
  }

  Directory* directory_;
  std::span<const Transition::Aside> asides_;
  Stamp now_;
  const Transition* transition_;
  Batch* batch_;
  Row from_size_;
  Row to_size_;
  Row count_ = 0;
  std::array<Row, batch_rows> rows_;
};

/// Makes room for up to `wanted` entities to take a transition, and returns for how many there is room.
[[nodiscard]] inline Row reserve_rows(const Transition* transition, Row wanted) {
  if (transition == nullptr) return 0;
  for (const Transition::Aside& aside : transition->asides) {
    if (aside.sparse != nullptr && (aside.effect == Effect::added || aside.effect == Effect::defaulted))
      aside.sparse->reserve(wanted);
  }
  return transition->from == transition->to ? wanted : transition->to->reserve(wanted);
}

}  // namespace tock::detail

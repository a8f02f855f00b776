#pragma once

#include "batch.hpp"
#include "plan.hpp"

#include <array>
#include <span>

namespace tock::detail {

/// How many commands are decided before their columns are moved. Small enough for the rows to stay in the cache.
inline constexpr Row batch_rows = 256;

/// Takes entities through one transition. Ids and records move at once, so that each command sees the ones before it.
/// Values follow column by column when the mover is destroyed, and then the batch has given up those commands.
class RowMover {
 public:
  RowMover(Directory& directory, const Transition& transition, Batch& batch) noexcept
      : directory_{&directory},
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
    batch_->advance(count_);
  }

  [[nodiscard]] Row count() const noexcept { return count_; }

  // The destination must have a reserved row for each of these.

  void spawn(Entity entity, Cell cell) noexcept {
    directory_->occupy(cell, transition_->to->add_row(entity));
    ++count_;
  }

  void move(Entity entity, Cell cell) noexcept {
    const Row row = rows_[count_++] = directory_->record(cell).row();
    if (transition_->from == transition_->to) return;
    transition_->from->drop_row(row, *directory_);
    directory_->update(cell, transition_->to->add_row(entity));
  }

 private:
  Directory* directory_;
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
  return transition->from == transition->to ? wanted : transition->to->reserve(wanted);
}

}  // namespace tock::detail

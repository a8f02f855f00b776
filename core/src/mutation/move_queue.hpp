#pragma once

#include "move_steps.hpp"

#include <cstddef>

namespace tock::detail {

/// Commands that have been decided and placed, and whose values are still to move. Nothing may touch the values of a
/// table, reallocate a table or drop a transition until they have been committed.
///
/// The values of one component never depend on those of another. So the components are divided into *shares*, and
/// threads that each go through the whole queue for one share give exactly the result of one command at a time.
class MoveQueue {
 public:
  /// With more, most shares would have no component to move.
  static constexpr std::size_t most_shares = 16;

  explicit MoveQueue(Allocator& allocator) noexcept : moves_{allocator} {}

  [[nodiscard]] std::size_t size() const noexcept { return moves_.size(); }
  void reserve(std::size_t count) { moves_.reserve(count); }
  void clear() noexcept { moves_.clear(); }
  /// It must be empty.
  void shrink() noexcept { Vector<Move>{moves_.get_allocator()}.swap(moves_); }

  /// Takes the batch's next command. False, with nothing changed, if that needs a decision or calls the game's code,
  /// or if one thread would be quicker. There must be room.
  [[nodiscard]] TOCK_DETAIL_INLINE bool try_add(Pipeline& pipeline, Batch& batch) {
    TOCK_ASSERT(moves_.size() < moves_.capacity());
    const Shape& shape = batch.shape();
    if (shape.verb > Verb::remove) return false;
    Directory& directory = pipeline.directory;
    const bool spawns = shape.verb == Verb::spawn;
    const Entity entity = batch.entity();
    Cell cell = spawns ? Cell::none : directory.find(entity);
    if (!spawns && cell == Cell::none) return false;
    const Record record = directory.record(cell);
    const Transition* const transition = ready_transition(pipeline, shape, record.table());
    if (transition == nullptr || !transition->only_copies_bytes) return false;
    // A block is about as quick on one thread.
    if (batch.size() >= long_run && (spawns || directory.locate(batch.entity(1)).table() == record.table()))
      return false;
    if (moves_.empty() && transition->steps.size() < fewest_columns) return false;
    if (spawns) cell = directory.claim(entity);
    if (cell == Cell::none) return false;

    pipeline.begin_step(shape);
    std::byte* const payload = batch.values(0).first;
    moves_.push_back(
        {transition, payload, record.row(), {spawns ? 0 : transition->from->size(), transition->to->size()}});
    if (spawns) {
      place_spawn(directory, *transition->to, entity, cell);
    } else {
      place_move(directory, *transition->from, *transition->to, entity, cell, record.row());
    }
    if (!pipeline.listeners.empty()) [[unlikely]]
      notify(pipeline.listeners, *transition, {payload, 0}, 1, Cause::command);
    batch.advance(1);
    return true;
  }

  /// Moves the values of one share. `share_count` is a power of two. Different shares may be committed at the same
  /// time.
  void commit(std::size_t share, std::size_t share_count) const noexcept;

 private:
  static constexpr Row long_run = 16;
  static constexpr std::size_t fewest_columns = 4;  ///< For the first move. Fewer are not worth dividing.

  struct Move {
    const Transition* transition;
    std::byte* payload;
    Row row;
    SizesBefore sizes;
  };

  Vector<Move> moves_;
};

}  // namespace tock::detail

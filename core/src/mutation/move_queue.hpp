#pragma once

#include "../support/scope_exit.hpp"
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
  void clear() noexcept { moves_.clear(); }
  /// It must be empty.
  void shrink() noexcept { Vector<Move>{moves_.get_allocator()}.swap(moves_); }

  /// Takes the batch's next command. False, with nothing changed, if that may be rejected or calls the game's code, or
  /// if one thread would be quicker. Nothing has changed after a throw either. Only a move of `least_columns` or more
  /// starts a queue.
  [[nodiscard]] TOCK_DETAIL_INLINE bool try_add(Pipeline& pipeline, Batch& batch, std::size_t least_columns) {
    const Shape& shape = batch.shape();
    const Plan* const plan = shape.verb <= Verb::remove ? pipeline.plans.find_recent(shape) : nullptr;
    if (plan == nullptr) return false;
    Directory& directory = pipeline.directory;
    const bool spawns = shape.verb == Verb::spawn;
    const Cell cell = spawns ? Cell::none : directory.find(batch.entity());
    if (spawns || cell != Cell::none) {
      const Transition* const transition = plan->known_transition(directory.record(cell).table());
      if (transition == nullptr || !suits(*transition, directory, batch)) return false;
      if (moves_.empty() && transition->steps.size() < least_columns) return false;
      const Command command{batch.values(0).first, spawns ? directory.claim(batch.entity()) : cell};
      if (command.cell == Cell::none) return false;
      add(pipeline, shape, *transition, command);
    } else if (shape.verb == Verb::remove) {
      pipeline.begin_step(shape);
    } else {
      return false;
    }
    batch.advance(1);
    return true;
  }

  /// Moves the values of one share. `share_count` is a power of two. Different shares may be committed at the same
  /// time.
  void commit(std::size_t share, std::size_t share_count) const noexcept;

 private:
  static constexpr Row long_run = 16;

  struct Move {
    const Transition* transition;
    std::byte* payload;
    Row row;
    SizesBefore sizes;
  };

  [[nodiscard]] TOCK_DETAIL_INLINE static bool suits(const Transition& transition, const Directory& directory,
                                                     const Batch& batch) noexcept {
    if (!transition.values_can_wait || (transition.to->room() == 0 && transition.from != transition.to)) return false;
    // A block is about as quick on one thread.
    return batch.size() < long_run ||
           (transition.from != nullptr && directory.locate(batch.entity(1)).table() != transition.from->id());
  }

  /// Takes the steps of `commit_one`, but for `move_columns`.
  TOCK_DETAIL_INLINE void add(Pipeline& pipeline, const Shape& shape, const Transition& transition, Command command) {
    Directory& directory = pipeline.directory;
    const bool spawns = transition.from == nullptr;
    // This leaves a cell alone once it is occupied.
    const ScopeExit give_back{[&] {
      if (spawns) directory.unclaim(command.cell);
    }};
    if (transition.has_extras) prepare(pipeline, transition, command.cell, 1);
    const Row row = directory.record(command.cell).row();
    moves_.push_back(
        {&transition, command.payload, row, {spawns ? 0 : transition.from->size(), transition.to->size()}});

    pipeline.begin_step(shape);
    if (spawns) {
      place_spawn(directory, *transition.to, command.entity(), command.cell);
    } else {
      place_move(directory, transition, *transition.from, *transition.to, command.entity(), command.cell, row);
    }
    if (transition.has_extras) {
      link(pipeline, transition, command);
      finish(pipeline, transition, std::array{command.cell}, {command.payload, 0});
    }
    if (!pipeline.listeners.empty()) [[unlikely]]
      tell_listeners(pipeline.listeners, transition, {command.payload, 0}, 1, Cause::command);
  }

  Vector<Move> moves_;
};

}  // namespace tock::detail

#pragma once

#include <tock/commands/commands.hpp>
#include <tock/core/world.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>

// Commands from threads that are no part of the tick, such as a loader's or the network's.
namespace tock {

namespace detail {

class Source;
struct PromiseState;

/// A base, so that the memory is made before the `Commands` that use it and goes after them.
struct SourceHold {
  explicit SourceHold(std::shared_ptr<Source> held) noexcept;
  SourceHold(SourceHold&& other) noexcept = default;
  SourceHold& operator=(SourceHold&&) = delete;
  ~SourceHold();

  std::shared_ptr<Source> source;
};

}  // namespace detail

/// Commands that another thread records and submits whenever it likes. A tick starts by applying what has been
/// submitted, in order of source and then of submission, and never waits for a source. Which tick that is depends on
/// timing: use a `Promise` where it must not.
///
/// Its spawns return final ids, which depend only on the source's number and how many it has spawned. Any one thread at
/// a time may use it, and it may outlive its world. What was recorded and not submitted is dropped with it.
class OutsideBuffer : private detail::SourceHold, public Commands {
 public:
  static constexpr std::uint32_t max_sources = 126;

  /// Call it on the thread that drives the world. At most `capacity` submissions wait for a tick at one time.
  /// `invalid_argument` if the source is open already or is not below `max_sources`, or the capacity is zero.
  [[nodiscard]] static Result<OutsideBuffer> open(World& world, std::uint32_t source, std::uint32_t capacity = 64);

  /// `other` can then only be destroyed.
  OutsideBuffer(OutsideBuffer&& other) noexcept = default;
  OutsideBuffer& operator=(OutsideBuffer&&) = delete;
  ~OutsideBuffer() = default;

  /// Hands over what was recorded. While the source is at its capacity, it waits for a tick: so the world's own thread
  /// should use `try_submit`. `wrong_world` if the world is gone.
  [[nodiscard]] Result<void> submit();

  /// The same, except that it answers `limit_exceeded` where that would wait, and keeps the commands.
  [[nodiscard]] Result<void> try_submit();

 private:
  explicit OutsideBuffer(std::shared_ptr<detail::Source> opened) noexcept;
};

/// Commands that are promised for an agreed tick, which waits for them. So peers in lockstep can each work out a path
/// on a thread of their own, and take it in on the same tick with the same ids.
///
/// Any one thread at a time may use it, and it may outlive its world. If it is dropped before it is kept, the tick goes
/// on without its commands and reports `broken_promise`.
class Promise {
 public:
  /// Call it on the thread that drives the world, between ticks or in an exclusive system. The commands are applied at
  /// the start of the tick that `World::tick` numbers so, in the order promised and before any from `OutsideBuffer`s.
  /// `invalid_argument` if that tick has begun. Until then it counts as a `CommandBuffer`.
  [[nodiscard]] static Result<Promise> make(World& world, std::uint64_t tick);

  /// Whether the next tick would have to wait, for a game that would rather draw another frame.
  [[nodiscard]] static bool holds_up(World& world);

  /// `other` can then only be assigned to or destroyed.
  Promise(Promise&& other) noexcept = default;
  Promise& operator=(Promise&& other) noexcept;
  ~Promise();

  /// Not after `keep`.
  [[nodiscard]] Commands& commands() const noexcept;

  /// Hands the commands over. A second call does nothing. `stale_buffer` if a restore has dropped the promise.
  Result<void> keep() noexcept;

 private:
  explicit Promise(std::shared_ptr<detail::PromiseState> state) noexcept;

  std::shared_ptr<detail::PromiseState> state_;
};

}  // namespace tock

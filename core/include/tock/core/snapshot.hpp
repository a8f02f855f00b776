#pragma once

#include <tock/core/detail/box.hpp>

#include <cstdint>

namespace tock {

namespace detail {
struct State;

/// Gives a snapshot's state back to its world's allocator.
struct DeleteState {
  void operator()(State* state) const noexcept;
};
}  // namespace detail

/// An in-memory copy of everything that affects one world's future. `World::snapshot` fills it, and `World::restore`
/// goes back to it any number of times. It may outlive its world, and does not work with any other world. One thread
/// may use it at a time.
class Snapshot {
 public:
  /// Creates an empty snapshot.
  Snapshot() noexcept;
  Snapshot(Snapshot&& other) noexcept;
  Snapshot& operator=(Snapshot&& other) noexcept;
  ~Snapshot();

  [[nodiscard]] bool empty() const noexcept { return !state_; }
  /// The world's tick when the snapshot was taken. Zero if the snapshot is empty.
  [[nodiscard]] std::uint64_t tick() const noexcept;

 private:
  friend class World;
  friend struct detail::State;

  detail::Box<detail::State, detail::DeleteState> state_;
};

}  // namespace tock

#pragma once

#include <tock/core/error.hpp>

#include "../support/refusals.hpp"

#include <atomic>
#include <cstdint>

namespace tock::detail {

enum class Phase : std::uint8_t {
  idle,
  systems,    ///< Values change and the structure does not.
  applying,   ///< The structure is changing, and user code runs only in hooks.
  operation,  ///< Inside an apply, an operation has the world and may make direct calls.
};

/// What a world is in the middle of, and so which calls it allows.
struct TickState {
  [[nodiscard]] bool locked() const noexcept {
    return phase != Phase::idle || iterations.load(std::memory_order_relaxed) != 0;
  }

  /// Like `locked`, except that an operation may change the structure.
  [[nodiscard]] bool structure_locked() const noexcept {
    return (phase != Phase::idle && phase != Phase::operation) || iterations.load(std::memory_order_relaxed) != 0;
  }

  [[nodiscard]] bool between_ticks() const noexcept { return !locked() && running_schedules == 0; }

  /// The result of a loop is easily dropped, so the next report warns of the refusal too.
  [[nodiscard]] Error refuse_query() const {
    has_refused_query.store(true, std::memory_order_relaxed);
    return query_in_hook();
  }

  Phase phase = Phase::idle;
  bool in_tick = false;               ///< Whether a running schedule counts as a tick.
  std::size_t running_schedules = 0;  ///< An exclusive system finds the world unlocked, in the middle of a tick.
  mutable std::atomic<std::size_t> iterations{0};
  mutable std::atomic<bool> has_refused_query{false};
};

}  // namespace tock::detail

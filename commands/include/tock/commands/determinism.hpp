#pragma once

#include <tock/commands/schedule.hpp>
#include <tock/commands/verify.hpp>
#include <tock/core/detail/callback.hpp>
#include <tock/core/result.hpp>
#include <tock/core/world.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace tock {

/// For `check_determinism`.
struct DeterminismOptions {
  std::uint64_t ticks = 100;
  /// Each gets a plain run and a shuffled one.
  std::vector<std::size_t> threads{2, 8};
  /// For every run's world. Its seed also shuffles the lanes.
  WorldOptions world{};
};

/// What came of `check_determinism`.
struct DeterminismReport {
  std::optional<Difference> difference{};  ///< Its `expected` is from the first run, on one thread.
  std::string run{};                       ///< The one that differs, such as "with rollback on every tick".

  /// How many rejections the first run had, and its first. A system that lacks its resource is one, in every tick.
  std::uint64_t rejections = 0;
  std::optional<Error> first_rejection{};
  /// The types that the world met only while it played, in name order. A saved world that holds one will not load
  /// until `set_up` passes it to `World::declare`.
  std::vector<std::string> undeclared{};
  /// What can break determinism elsewhere, though these runs may agree: each field that held a NaN after a tick, and
  /// each type whose field list leaves out bytes other than padding.
  std::vector<std::string> notes{};

  [[nodiscard]] bool all_agree() const noexcept { return !difference; }
  /// One line for people.
  [[nodiscard]] std::string message() const;
};

namespace detail {
Result<DeterminismReport> check_determinism(const Callback<World&, Schedule&>& set_up,
                                            const Callback<World&>& before_tick, const DeterminismOptions& options);
}

/// Plays a game several times, and reports the first difference in its state or its commands: twice on one thread,
/// with rollback on every tick, with shuffled lanes, and on each number of threads.
///
/// `set_up(World&, Schedule&)` fills an empty world and schedule, once for each run. `before_tick(World&)` gives the
/// inputs and direct calls of the tick that `World::tick` numbers. Both are called on this thread, and what they or
/// the systems throw passes through.
///
/// The error is that of a schedule that cannot run, or of a type that a log or a snapshot cannot hold. It is
/// `broken_invariant` if `World::check_invariants` fails after a tick, a value changes without write access, or a
/// `Sentinel` outlives its run.
template <std::invocable<World&, Schedule&> SetUp, std::invocable<World&> BeforeTick>
[[nodiscard]] Result<DeterminismReport> check_determinism(SetUp set_up, BeforeTick before_tick,
                                                          const DeterminismOptions& options = {}) {
  return detail::check_determinism(detail::Callback<World&, Schedule&>{std::move(set_up)},
                                   detail::Callback<World&>{std::move(before_tick)}, options);
}

/// The same for a game without inputs.
template <std::invocable<World&, Schedule&> SetUp>
[[nodiscard]] Result<DeterminismReport> check_determinism(SetUp set_up, const DeterminismOptions& options = {}) {
  return check_determinism(std::move(set_up), [](World& /*world*/) {}, options);
}

}  // namespace tock

#pragma once

#include <tock/commands/commands.hpp>
#include <tock/commands/detail/lanes.hpp>
#include <tock/commands/detail/system_body.hpp>
#include <tock/commands/executor.hpp>
#include <tock/commands/tick_report.hpp>
#include <tock/core/detail/box.hpp>
#include <tock/core/query.hpp>
#include <tock/core/world.hpp>

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tock {

class DynamicQuery;
class Profiler;

namespace detail {
struct ScheduleState;
}

/// Options for a world that has more than one schedule.
struct ScheduleOptions {
  /// A world stores each system's state under the system's name, which becomes "name/system" if this name is not empty.
  /// So two schedules on one world need names, unless their systems' names differ.
  std::string name{};
  /// If true, a run advances `World::tick`, applies outside buffers and ages events. Turn it off for a schedule that
  /// runs at the display's frame rate: as long as that schedule only reads, the game's result does not depend on it.
  bool counts_as_tick = true;
  /// If true, the schedule belongs to one machine only, like a local component. It does not count as a tick and cannot
  /// spawn, and its systems' state is not in any snapshot, hash or file. After a restore, their change filters report
  /// the net change.
  bool local = false;
};

/// Configures the system, set or barrier that was just added. It may refer to names that are added later. Valid as long
/// as its schedule.
class ScheduleEntry {
 public:
  /// Orders this entry before the named system, set or barrier. The two never overlap.
  ScheduleEntry before(std::string_view name);
  /// Orders this entry after the named system, set or barrier. The two never overlap.
  ScheduleEntry after(std::string_view name);
  /// Adds this entry to a set. The set's order and conditions then also apply to the entry.
  ScheduleEntry in_set(std::string_view name);

  /// Runs this entry only in ticks in which `condition` returns true, checked just before the entry would run. A set's
  /// condition is checked once for all its members. The condition takes the read-only parameters of a whole system. It
  /// tracks events and changes separately from the system.
  template <class Function>
  ScheduleEntry run_if(Function condition) {
    detail::check_condition<Function>();
    return add_condition(detail::make_body<true>(std::move(condition), false));
  }

  /// Runs this entry once whenever the game enters (`on_enter`) or leaves (`on_exit`) one of these states. An entry can
  /// have at most one such call. See `add_states`.
  template <class S, std::same_as<S>... More>
  ScheduleEntry on_enter(S state, More... more);
  template <class S, std::same_as<S>... More>
  ScheduleEntry on_exit(S state, More... more);

  /// Removes this entry, and a set's members with it, from the next run on. Other entries may still refer to its name.
  /// A new entry with the same name takes its place, and also its state if it is added before the next run. Otherwise
  /// that run drops the state from the world. Later calls on this `ScheduleEntry` do nothing.
  void remove();

  // These apply only to systems.

  /// Runs the system once in each world, before all other systems, which then see the effects of its commands.
  ScheduleEntry at_startup();
  /// Runs the system, with all its lanes, on the thread that called `run`.
  ScheduleEntry on_calling_thread();
  /// Sets the preferred number of rows in one lane of a per-entity system. The default is 1024; use fewer for expensive
  /// rows. Lanes assign the ids, so the grain is part of the program: it affects the result, while the thread count
  /// does not.
  ScheduleEntry grain(std::size_t rows);

 private:
  friend class Schedule;

  ScheduleEntry(detail::ScheduleState& schedule, std::size_t entry) noexcept : schedule_{&schedule}, entry_{entry} {}
  ScheduleEntry add_condition(std::unique_ptr<detail::SystemBody> condition);
  ScheduleEntry in_state_step(std::string_view step);

  detail::ScheduleState* schedule_;
  std::size_t entry_;
};

/// Systems in one total order: the order added, adjusted by `before` and `after`. Systems whose access conflicts run in
/// that order, and all others may overlap. Their commands are applied in that order, at the next barrier or the end.
/// Systems, sets and barriers all have different names. `docs/systems.md` lists what a system can take. An error that a
/// system returns in a `Result` is listed among the report's rejections.
///
/// One thread at a time may use a schedule, and its own systems must not use it. A schedule holds no game state, so it
/// can run any world.
class Schedule {
 public:
  Schedule() : Schedule{ScheduleOptions{}} {}
  explicit Schedule(ScheduleOptions options);
  /// `other` can then only be assigned to or destroyed.
  Schedule(Schedule&& other) noexcept;
  Schedule& operator=(Schedule&& other) noexcept;
  ~Schedule();

  /// Adds a system that is called for each matching entity, from several threads at once.
  template <class Function>
  ScheduleEntry each(std::string_view name, Function system) {
    detail::check_lane_safety<Function, void>();
    return add_typed(name, std::move(system), true);
  }

  /// Adds a system that is called once a tick, on any thread.
  template <class Function>
  ScheduleEntry add(std::string_view name, Function system) {
    detail::check_whole_system<Function>();
    return add_typed(name, std::move(system), false);
  }

  /// Overloads of `each` and `add` for terms that are known only at run time. The function takes a `DynamicRow` in
  /// addition to its other parameters. A mistake that would not compile in a typed system fails with `invalid_schedule`
  /// here.
  template <class Function>
  ScheduleEntry each(std::string_view name, const DynamicQuery& query, Function system);
  template <class Function>
  ScheduleEntry add(std::string_view name, const DynamicQuery& query, Function system);

  /// Adds a system that has exclusive access to the world, on the calling thread, with all earlier commands applied. It
  /// takes `World&`, and may make direct calls. Another schedule that it runs is part of the same tick.
  template <class Function>
  ScheduleEntry exclusive(std::string_view name, Function system) {
    static_assert(std::is_invocable_v<Function&, World&>, "tock: an exclusive system takes tock::World&");
    return add_body(name, std::make_unique<detail::ExclusiveBody<Function>>(std::move(system)), true);
  }

  /// Adds an extra apply: systems after it in the total order see the commands of those before it.
  ScheduleEntry barrier(std::string_view name);

  /// Declares a set, which systems and other sets join with `in_set`.
  ScheduleEntry set(std::string_view name);

  /// Returns the systems and barriers in their total order. Fails with `invalid_schedule` if a name is repeated or
  /// unknown, or the order has a cycle.
  [[nodiscard]] Result<std::vector<std::string>> order() const;

  /// Returns the dependency graph, with the reason for each edge, in Graphviz's DOT language. Edges that others imply
  /// are left out.
  [[nodiscard]] Result<std::string> graphviz() const;

  /// Declares the schedule's systems and their types to a world, which is needed before loading a file. Running the
  /// schedule also declares them.
  [[nodiscard]] Result<void> declare(World& world) const;

  /// Reports later runs to `profiler`, until this is called with another profiler or null. The schedule does not own
  /// the profiler.
  void profile(Profiler* profiler) noexcept;

  /// Runs one tick: runs the systems, and applies their commands on this thread.
  ///
  /// If systems throw, the exception of the first in schedule order is rethrown, and the commands since the last
  /// barrier are dropped. If a hook throws, the commands not yet applied are dropped. Either way the world's structure
  /// stays valid.
  TickReport run(World& world, Executor& executor);

  /// An overload that runs on this thread only.
  TickReport run(World& world);

 private:
  template <class Function>
  ScheduleEntry add_typed(std::string_view name, Function system, bool per_entity) {
    static_assert(!detail::RowLoop<detail::ParametersOf<Function>>::is_dynamic,
                  "tock: a system that takes a DynamicRow must be added with its DynamicQuery");
    return add_body(name, detail::make_body(std::move(system), per_entity), false);
  }
  ScheduleEntry add_body(std::string_view name, std::unique_ptr<detail::SystemBody> body, bool exclusive);

  detail::Box<detail::ScheduleState> state_;
};

}  // namespace tock

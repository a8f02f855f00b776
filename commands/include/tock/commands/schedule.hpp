#pragma once

#include <tock/commands/commands.hpp>
#include <tock/commands/detail/lanes.hpp>
#include <tock/commands/detail/system_body.hpp>
#include <tock/commands/executor.hpp>
#include <tock/commands/tick_report.hpp>
#include <tock/core/query.hpp>
#include <tock/core/world.hpp>

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tock {

namespace detail {
struct ScheduleState;
}

/// Adjusts the system that was just added. Valid as long as its schedule.
class SystemOptions {
 public:
  /// Moves this system ahead of the one named, which may be added later. The two never overlap.
  SystemOptions before(std::string_view name);
  /// Moves this system behind the one named, which may be added later. The two never overlap.
  SystemOptions after(std::string_view name);
  /// The rows that a per-entity system wants in one lane: 1024 unless set, and fewer for costly rows. Since lanes deal
  /// the ids, the grain is part of the program: it shapes the result, and the thread count does not.
  SystemOptions grain(std::size_t rows);

 private:
  friend class Schedule;
  SystemOptions(detail::ScheduleState& schedule, std::size_t system) noexcept : schedule_{&schedule}, system_{system} {}

  detail::ScheduleState* schedule_;
  std::size_t system_;
};

/// Systems in one total order: the order added, adjusted by `before` and `after`. Systems whose access conflicts run
/// in that order, and all others may overlap. Their commands are applied in that order, after the last has run.
///
/// One thread at a time uses a schedule, and its own systems never do. It holds no game state, so it can run any world.
class Schedule {
 public:
  Schedule();
  /// `other` can then only be assigned to or destroyed.
  Schedule(Schedule&& other) noexcept;
  Schedule& operator=(Schedule&& other) noexcept;
  ~Schedule();

  /// Adds a system that is called for each matching entity, from several threads at once. It takes what `World::each`
  /// does, and also `Commands&`, `Lookup<const T>` and `const World&`. Names are unique.
  template <class Function>
  SystemOptions each(std::string_view name, Function system) {
    detail::check_lane_safety<Function>();
    return add_body(name, std::make_unique<detail::TypedSystemBody<Function>>(std::move(system), true));
  }

  /// Adds a system that is called once a tick, on any thread. It takes any of `Commands&`, `Query<...>`, `Lookup<T>`
  /// and `const World&`. Names are unique.
  template <class Function>
  SystemOptions add(std::string_view name, Function system) {
    static_assert(!detail::RowLoop<detail::ParametersOf<Function>>::per_entity,
                  "tock: a whole system has no entity. Take a tock::Query, or add the system with each()");
    return add_body(name, std::make_unique<detail::TypedSystemBody<Function>>(std::move(system), false));
  }

  /// The systems' names in their total order, or `invalid_schedule` for a repeated or unknown name or a loop.
  [[nodiscard]] Result<std::vector<std::string>> order() const;

  /// One tick: runs the systems, then applies their commands on this thread.
  ///
  /// If systems throw, the exception of the first in schedule order is rethrown and no command is applied. If a hook
  /// throws, the commands not yet applied are dropped. Either way the world's structure stays sound.
  TickReport run(World& world, Executor& executor);
  /// The same, on this thread alone.
  TickReport run(World& world);

 private:
  SystemOptions add_body(std::string_view name, std::unique_ptr<detail::SystemBody> body);

  std::unique_ptr<detail::ScheduleState> state_;
};

}  // namespace tock

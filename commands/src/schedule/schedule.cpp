#include <tock/commands/schedule.hpp>

#include "core_support.hpp"
#include "dependencies.hpp"
#include "tick.hpp"

#include <utility>

namespace tock {

namespace detail {

struct ScheduleState {
  ScheduleOptions options;
  std::vector<std::unique_ptr<Entry>> entries{};
  std::unique_ptr<TickPlan> plan{};
  Profiler* profiler = nullptr;
  bool edited = false;  ///< Since the plan was made. It is not dropped at once, since a hook may be what edits.
  bool running = false;

  std::size_t add(Role role, std::string_view name, std::unique_ptr<SystemBody> body = nullptr) {
    entries.push_back(std::make_unique<Entry>(Entry{role, std::string{name}, std::move(body)}));
    edited = true;
    return entries.size() - 1;
  }

  Entry& edit(std::size_t entry) noexcept {
    edited = true;
    return *entries[entry];
  }

  Result<void> prepare(Engine& engine) {
    if (engine.locked()) return Error{.code = ErrorCode::world_locked};
    if (running) return Error{.code = ErrorCode::invalid_schedule, .detail = "the schedule is already running"};
    if (edited || !plan || !plan->is_for(engine)) {
      Result<std::vector<Step>> steps = put_in_order(entries);
      if (!steps) return std::move(steps).error();
      Result<std::unique_ptr<TickPlan>> made = TickPlan::make(std::move(*steps), options, engine);
      if (!made) return std::move(made).error();
      plan = std::move(*made);
      edited = false;
    }
    return check_start(*plan, engine, options.counts_as_tick && !options.local);
  }
};

}  // namespace detail

using detail::Role;

ScheduleEntry ScheduleEntry::before(std::string_view name) {
  schedule_->edit(entry_).before.emplace_back(name);
  return *this;
}

ScheduleEntry ScheduleEntry::after(std::string_view name) {
  schedule_->edit(entry_).after.emplace_back(name);
  return *this;
}

ScheduleEntry ScheduleEntry::in_set(std::string_view name) {
  schedule_->edit(entry_).sets.emplace_back(name);
  return *this;
}

ScheduleEntry ScheduleEntry::add_condition(std::unique_ptr<detail::SystemBody> condition) {
  schedule_->edit(entry_).conditions.push_back(std::move(condition));
  return *this;
}

ScheduleEntry ScheduleEntry::at_startup() {
  schedule_->edit(entry_).at_startup = true;
  return *this;
}

ScheduleEntry ScheduleEntry::on_calling_thread() {
  schedule_->edit(entry_).pinned = true;
  return *this;
}

ScheduleEntry ScheduleEntry::grain(std::size_t rows) {
  schedule_->edit(entry_).grain = rows;
  return *this;
}

Schedule::Schedule(ScheduleOptions options) : state_{new detail::ScheduleState{std::move(options)}} {}
Schedule::Schedule(Schedule&& other) noexcept = default;
Schedule& Schedule::operator=(Schedule&& other) noexcept = default;
Schedule::~Schedule() = default;

ScheduleEntry Schedule::add_body(std::string_view name, std::unique_ptr<detail::SystemBody> body, bool exclusive) {
  return {*state_, state_->add(exclusive ? Role::exclusive : Role::system, name, std::move(body))};
}

ScheduleEntry Schedule::barrier(std::string_view name) { return {*state_, state_->add(Role::barrier, name)}; }
ScheduleEntry Schedule::set(std::string_view name) { return {*state_, state_->add(Role::set, name)}; }

Result<std::vector<std::string>> Schedule::order() const {
  return detail::put_in_order(state_->entries).transform([](const std::vector<detail::Step>& steps) {
    std::vector<std::string> names;
    for (const detail::Step& step : steps) {
      if (step.entry != nullptr && step.role != Role::condition) names.push_back(step.entry->name);
    }
    return names;
  });
}

Result<std::string> Schedule::graphviz() const {
  return detail::put_in_order(state_->entries).transform(&detail::to_graphviz);
}

Result<void> Schedule::declare(World& world) const {
  detail::Engine& engine = detail::Engine::of(world);
  if (engine.locked()) return Error{.code = ErrorCode::world_locked};
  return detail::put_in_order(state_->entries).and_then([&](const std::vector<detail::Step>& steps) {
    return detail::declare_steps(steps, state_->options, engine);
  });
}

void Schedule::profile(Profiler* profiler) noexcept { state_->profiler = profiler; }

TickReport Schedule::run(World& world) {
  Executor this_thread{nullptr};
  return run(world, this_thread);
}

TickReport Schedule::run(World& world, Executor& executor) {
  using namespace detail;
  Engine& engine = Engine::of(world);
  if (Result<void> prepared = state_->prepare(engine); !prepared)
    return Applier::refusal(world, std::move(prepared).error());
  Applier& applier = Applier::of(world);
  std::deque<Arena>& arenas = applier.lane_arenas(executor.thread_count());
  state_->running = true;
  const ScopeExit stop{[this] { state_->running = false; }};
  return run_tick({world, engine, applier, executor, *state_->plan, state_->profiler, arenas, state_->options.local},
                  state_->options.counts_as_tick);
}

}  // namespace tock

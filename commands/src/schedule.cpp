#include <tock/commands/schedule.hpp>

#include "applier.hpp"
#include "first_failure.hpp"
#include "scope_exit.hpp"
#include "tick_plan.hpp"

#include <utility>

namespace tock {

namespace detail {

struct ScheduleState {
  std::vector<std::unique_ptr<System>> systems;
  std::unique_ptr<TickPlan> plan;
  bool edited = false;  ///< Since the plan was made. It is not dropped at once, since a hook may be what edits.
  bool running = false;

  System& edit(std::size_t system) noexcept {
    edited = true;
    return *systems[system];
  }

  Result<void> prepare(Engine& engine) {
    if (edited || !plan || !plan->is_for(engine)) {
      Result<std::vector<OrderedSystem>> order = put_in_order(systems);
      if (!order) return std::move(order).error();
      Result<std::unique_ptr<TickPlan>> made = TickPlan::make(std::move(*order), engine);
      if (!made) return std::move(made).error();
      plan = std::move(*made);
      edited = false;
    }
    return plan->update(engine);
  }
};

namespace {

void record_lane(const Engine& engine, const TickPlan& plan, Lane& lane, Arena& arena) {
  LaneIds ids{engine, lane.stream, plan.recording_lanes()};
  Recorder recorder{arena, ids};
  for (Chunk chunk : plan.chunks_of(lane)) {
    chunk.recorder = static_cast<Commands*>(&recorder);
    lane.body->run(chunk);
  }
  lane.commands = recorder.tape().take();
}

void run_systems(Engine& engine, TickPlan& plan, Executor& executor, std::deque<Arena>& arenas) {
  const PhaseScope scope{engine, Phase::systems};
  FirstFailure failure;
  for (const std::vector<std::size_t>& wave : plan.waves()) {
    // After a throw, what comes earlier in the schedule still runs: it may throw too, and then it is the first.
    const std::size_t failed = failure.number();
    executor.run(wave.size(), [&](std::size_t index, std::size_t thread) {
      if (wave[index] > failed) return;
      Lane& lane = plan.lanes()[wave[index]];
      failure.attempt(wave[index], [&] {
        if (lane.stream != 0) return record_lane(engine, plan, lane, arenas[thread]);
        for (const Chunk& chunk : plan.chunks_of(lane)) lane.body->run(chunk);
      });
    });
  }
  failure.rethrow();
}

void apply_lanes(Engine& engine, TickPlan& plan, Applier& applier) {
  if (plan.recording_lanes() == 0) return;
  const PhaseScope scope{engine, Phase::applying};
  for (Lane& lane : plan.lanes()) {
    if (!lane.commands.empty()) applier.apply(std::move(lane.commands), lane.system->name);
  }
}

}  // namespace
}  // namespace detail

SystemOptions SystemOptions::before(std::string_view name) {
  schedule_->edit(system_).before.emplace_back(name);
  return *this;
}

SystemOptions SystemOptions::after(std::string_view name) {
  schedule_->edit(system_).after.emplace_back(name);
  return *this;
}

SystemOptions SystemOptions::grain(std::size_t rows) {
  schedule_->edit(system_).grain = rows;
  return *this;
}

Schedule::Schedule() : state_{std::make_unique<detail::ScheduleState>()} {}
Schedule::Schedule(Schedule&& other) noexcept = default;
Schedule& Schedule::operator=(Schedule&& other) noexcept = default;
Schedule::~Schedule() = default;

SystemOptions Schedule::add_body(std::string_view name, std::unique_ptr<detail::SystemBody> body) {
  state_->systems.push_back(std::make_unique<detail::System>(detail::System{std::string{name}, std::move(body)}));
  state_->edited = true;
  return {*state_, state_->systems.size() - 1};
}

Result<std::vector<std::string>> Schedule::order() const {
  return detail::put_in_order(state_->systems).transform([](const std::vector<detail::OrderedSystem>& order) {
    std::vector<std::string> names;
    names.reserve(order.size());
    for (const detail::OrderedSystem& placed : order) names.push_back(placed.system->name);
    return names;
  });
}

TickReport Schedule::run(World& world) {
  Executor this_thread{nullptr};
  return run(world, this_thread);
}

TickReport Schedule::run(World& world, Executor& executor) {
  using namespace detail;
  Engine& engine = Engine::of(world);
  if (engine.locked()) return Applier::refusal(world, {.code = ErrorCode::world_locked});
  if (state_->running) {
    return Applier::refusal(world, {.code = ErrorCode::invalid_schedule, .detail = "the schedule is already running"});
  }
  if (Result<void> prepared = state_->prepare(engine); !prepared)
    return Applier::refusal(world, std::move(prepared).error());

  TickPlan& plan = *state_->plan;
  Applier& applier = Applier::of(world);
  std::deque<Arena>& arenas = applier.lane_arenas(executor.thread_count());
  applier.begin();
  const Clock::time_point start = Clock::now();
  Clock::time_point applying;
  {
    state_->running = true;
    // Also after a throw: no command may leak into a later tick, and no id may be issued again.
    const ScopeExit end_tick{[&] {
      if (plan.recording_lanes() != 0) {
        for (Lane& lane : plan.lanes()) lane.commands = {};
        for (Arena& arena : arenas) arena.recycle();
      }
      engine.epoch.advance();
      ++engine.tick;
      state_->running = false;
    }};
    run_systems(engine, plan, executor, arenas);
    applying = Clock::now();
    apply_lanes(engine, plan, applier);
  }
  return applier.finish(executor, start, applying);
}

}  // namespace tock

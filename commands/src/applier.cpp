#include "applier.hpp"

#include "runs.hpp"
#include "scope_exit.hpp"

#include <algorithm>
#include <utility>

namespace tock::detail {

namespace {

constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

std::size_t budget_for(const WorldOptions& options, std::size_t living) noexcept {
  const std::size_t room = unlimited - options.hook_budget;
  const bool overflows = living != 0 && options.hook_budget_per_entity > room / living;
  return overflows ? unlimited : options.hook_budget + options.hook_budget_per_entity * living;
}

std::uint64_t& count_of(CommandCounts& counts, Verb verb) noexcept {
  switch (verb) {
    case Verb::spawn: return counts.spawn;
    case Verb::insert: return counts.insert;
    case Verb::remove: return counts.remove;
    case Verb::despawn: return counts.despawn;
    default: return counts.operation;
  }
}

}  // namespace

Applier& Applier::of(World& world) {
  Engine& engine = Engine::of(world);
  if (!engine.hook_queue) engine.hook_queue = std::make_unique<Applier>(engine);
  return static_cast<Applier&>(*engine.hook_queue);
}

TickReport Applier::refusal(World& world, Error error) {
  if (!Engine::of(world).locked() && of(world).handler_) {
    const PhaseScope scope{Engine::of(world), Phase::applying};
    of(world).handler_->handle(error);
  }
  TickReport report;
  report.rejected_.push_back(std::move(error));
  return report;
}

void Applier::begin() {
  report_ = {};
  report_.rejected_ = std::exchange(backlog_, {});
  if (dropped_from_backlog_ == 0) return;
  report_.warnings_.push_back({.code = ErrorCode::limit_exceeded,
                               .detail = std::to_string(std::exchange(dropped_from_backlog_, 0)) +
                                         " more rejections from direct calls are not listed; a handler sees them all"});
}

void Applier::apply(RunList runs, std::string_view system) {
  system_ = system;
  in_apply_ = true;
  const ScopeExit leave{[this] {
    system_ = {};
    in_apply_ = false;
  }};
  while (!runs.empty()) {
    Run& run = runs.pop();
    count_of(report_.commands_, run.shape->verb) += run.count;
    for (Batch batch = batch_of(run); !batch.empty();) {
      const std::size_t living = engine_->directory.size();
      step(batch, run);
      if (engine_->hooks_recorded) drain(living);
    }
  }
}

void Applier::step(Batch& batch, const Run& run) {
  if (Rejection rejection = engine_->step(batch)) report(std::move(*rejection), run);
}

void Applier::report(Error error, const Run& run) {
  error.system = system_;
  error.where = {run.file, run.line};
  error.from_hook = draining_;
  if (handler_) handler_->handle(error);
  constexpr std::size_t longest_backlog = 1024;
  if (in_apply_ || backlog_.size() < longest_backlog) {
    (in_apply_ ? report_.rejected_ : backlog_).push_back(std::move(error));
  } else {
    ++dropped_from_backlog_;
  }
}

Commands& Applier::hook_commands() noexcept {
  engine_->hooks_recorded = true;
  if (queue_.tape().size() <= budget_) return queue_;
  static_cast<void>(surplus_.tape().take());
  surplus_arena_.recycle();
  return surplus_;
}

void Applier::drain(std::size_t living) {
  const ScopeExit reset{[this] { abandon(); }};
  if (queue_.tape().size() == 0) return;
  draining_ = true;
  // A cascade has more entities before it and a spawn has more after it. Either may need commands in proportion.
  budget_ = budget_for(engine_->options, std::max(living, engine_->directory.size()));

  while (queue_.tape().size() != 0) {
    Arena& arena = queue_arenas_[recording_arena_];
    const ScopeExit recycle{[&arena] { arena.recycle(); }};
    RunList generation = queue_.tape().take();
    recording_arena_ = 1 - recording_arena_;
    queue_.tape().use(queue_arenas_[recording_arena_]);
    while (!generation.empty()) {
      if (!run_queued(generation.pop())) return;
    }
  }
}

bool Applier::run_queued(Run& run) {
  Batch batch = batch_of(run);
  Batch allowed = batch.split(static_cast<std::uint32_t>(std::min<std::size_t>(budget_, batch.size())));
  budget_ -= allowed.size();
  count_of(report_.commands_, run.shape->verb) += allowed.size();
  while (!allowed.empty()) step(allowed, run);
  if (batch.empty()) return true;

  report({.code = ErrorCode::hook_overflow,
          .entity = batch.entity(),
          .component = run.shape->parts.empty() ? "" : std::string{run.shape->parts.front().type->name},
          .detail = "hooks kept recording commands past their budget; this one and the rest were dropped"},
         run);
  return false;
}

void Applier::abandon() noexcept {
  static_cast<void>(queue_.tape().take());
  static_cast<void>(surplus_.tape().take());
  queue_arenas_[recording_arena_].recycle();
  surplus_arena_.recycle();
  budget_ = unlimited;
  draining_ = false;
  engine_->hooks_recorded = false;
}

TickReport Applier::finish(Executor& executor, Clock::time_point start, Clock::time_point applying) {
  const PhaseScope scope{*engine_, Phase::systems};
  for (const NamedPass& pass : passes_) {
    for (Error& warning : pass.run(*engine_->owner, executor)) report_.warnings_.push_back(std::move(warning));
  }
  if (engine_->epoch.take_wrap()) {
    report_.warnings_.push_back(
        {.code = ErrorCode::limit_exceeded,
         .detail = "the epoch has wrapped, so an id that was dead for a whole cycle may be issued again"});
  }
  report_.ran_ = true;
  report_.seconds_in_systems_ = seconds(applying - start);
  report_.seconds_in_apply_ = seconds(Clock::now() - applying);
  return std::exchange(report_, {});
}

void Applier::add_pass(std::string_view name, Pass pass) {
  const auto found = std::ranges::find(passes_, name, &NamedPass::name);
  if (found != passes_.end()) {
    found->run = pass;
  } else {
    passes_.push_back({std::string{name}, pass});
  }
}

std::deque<Arena>& Applier::lane_arenas(std::size_t threads) {
  while (lane_arenas_.size() < threads) lane_arenas_.emplace_back(pool_);
  return lane_arenas_;
}

std::shared_ptr<BufferIds> Applier::lease_buffer_ids() {
  auto vacant = std::ranges::find_if(buffer_ids_, [](const auto& ids) { return ids.use_count() == 1; });
  if (vacant == buffer_ids_.end()) {
    const auto stream = static_cast<std::uint32_t>(buffer_streams.first + buffer_ids_.size());
    if (stream == buffer_streams.end()) return std::make_shared<BufferIds>();
    vacant = buffer_ids_.insert(vacant, std::make_shared<BufferIds>(stream));
  }
  (*vacant)->refresh(*engine_);
  return *vacant;
}

}  // namespace tock::detail

namespace tock {

Result<void> after_apply(World& world, std::string_view name, Pass pass) {
  if (detail::Engine::of(world).locked()) return Error{.code = ErrorCode::world_locked};
  if (pass == nullptr) return Error{.code = ErrorCode::invalid_argument, .detail = "the pass is a null pointer"};
  detail::Applier::of(world).add_pass(name, pass);
  return {};
}

}  // namespace tock

#include "applier.hpp"

#include "buffers/runs.hpp"
#include "external/intake.hpp"
#include "support/print.hpp"
#include "support/scope_exit.hpp"

#include <algorithm>
#include <cstdio>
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
    case Verb::insert:
    case Verb::insert_if_absent: return counts.insert;
    case Verb::remove: return counts.remove;
    case Verb::despawn: return counts.despawn;
    default: return counts.operation;
  }
}

}  // namespace

Applier::Applier(Engine& engine) : engine_{&engine} {}
Applier::~Applier() = default;

Applier& Applier::of(World& world) {
  Engine& engine = Engine::of(world);
  if (!engine.command_layer) engine.command_layer = std::make_unique<Applier>(engine);
  return static_cast<Applier&>(*engine.command_layer);
}

TickReport Applier::refusal(World& world, Error error) {
  if (!Engine::of(world).locked()) of(world).tell_of_refusal(error);
  TickReport report;
  report.rejected_.push_back(std::move(error));
  return report;
}

void Applier::tell_of_refusal(const Error& error) {
  if (handler_) {
    const PhaseScope scope{*engine_, Phase::applying};
    handler_(error);
  } else if (!std::exchange(has_printed_refusal_, true)) {
    // A game that drops its reports would otherwise stand still without a word.
    print_line("nothing was run: " + error.message());
  }
}

bool Applier::pass_over(Run& run, GroupReader& groups) noexcept {
  if (GroupReader::is_marker(run)) {
    groups.read_marker(run, Internals::make<Structure>(*engine_));
    return true;
  }
  if (!groups.skipping()) return false;
  if (report_ != nullptr) report_->skipped_ += run.count;
  static_cast<void>(batch_of(run));
  return true;
}

void Applier::count(const Run& run, std::size_t commands) noexcept {
  if (report_ != nullptr) count_of(report_->commands_, run.shape->verb) += commands;
}

void Applier::apply(RunList runs, std::string_view system) {
  const PhaseScope scope{*engine_, Phase::applying};
  const Override from{engine_->origin, engine_->origin};
  engine_->origin.system = system;
  for (GroupReader groups; !runs.empty();) {
    Run& run = runs.pop();
    if (pass_over(run, groups)) continue;
    count(run, run.count);
    for (Batch batch = batch_of(run); !batch.empty();) {
      const std::size_t living = engine_->directory.size();
      step(batch, run);
      if (engine_->hooks_recorded) drain(living);
    }
  }
}

bool Applier::apply_input(RunList runs, std::string_view source) {
  const Override from{engine_->origin, {.system = source, .is_input = true}};
  const bool is_for_game = !is_local(runs);
  if (is_for_game && engine_->journal != nullptr) engine_->journal->note({EntryKind::input});
  apply(std::move(runs), source);
  return is_for_game;
}

void Applier::step(Batch& batch, const Run& run) {
  engine_->origin.where = {run.file, run.line};
  if (Rejection rejection = engine_->step(batch)) report(std::move(*rejection));
}

void Applier::report(Error error) {
  error.system = engine_->origin.system;
  error.where = engine_->origin.where;
  error.from_hook = engine_->origin.from_hook;
  list(std::move(error));
}

void Applier::reject(Error error) {
  const PhaseScope scope{*engine_, Phase::applying};
  list(std::move(error));
}

void Applier::list(Error error) {
  if (engine_->journal != nullptr) engine_->journal->note_rejection(error);
  if (handler_) handler_(error);
  constexpr std::size_t longest_backlog = 1024;
  if (report_ != nullptr) {
    report_->rejected_.push_back(std::move(error));
  } else if (backlog_.size() < longest_backlog) {
    backlog_.push_back(std::move(error));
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
  const Override from{engine_->origin, engine_->origin};
  engine_->origin.from_hook = true;
  // A cascade has more entities before it and a spawn has more after it. Either may need commands in proportion.
  budget_ = budget_for(engine_->options, std::max(living, engine_->directory.size()));

  while (queue_.tape().size() != 0) {
    Arena& arena = queue_arenas_[recording_arena_];
    const ScopeExit recycle{[&arena] { arena.recycle(); }};
    RunList generation = queue_.tape().take();
    recording_arena_ = 1 - recording_arena_;
    queue_.tape().use(queue_arenas_[recording_arena_]);
    for (GroupReader groups; !generation.empty();) {
      Run& run = generation.pop();
      if (GroupReader::is_marker(run)) {
        groups.read_marker(run, Internals::make<Structure>(*engine_));
      } else if (!run_queued(run, groups.skipping())) {
        return;
      }
    }
  }
}

bool Applier::run_queued(Run& run, bool is_skipped) {
  Batch batch = batch_of(run);
  Batch allowed = batch.split(static_cast<std::uint32_t>(std::min<std::size_t>(budget_, batch.size())));
  budget_ -= allowed.size();
  if (!is_skipped) {
    count(run, allowed.size());
    while (!allowed.empty()) step(allowed, run);
  } else if (report_ != nullptr) {
    report_->skipped_ += allowed.size();
  }
  if (batch.empty()) return true;

  engine_->origin.where = {run.file, run.line};
  report({.code = ErrorCode::hook_overflow,
          .entity = batch.entity(),
          .component = run.shape->parts.empty() ? "" : std::string{run.shape->parts.front().type->name},
          .detail = "hooks kept recording commands past their budget; this one and the rest were dropped"});
  return false;
}

void Applier::abandon() noexcept {
  static_cast<void>(queue_.tape().take());
  static_cast<void>(surplus_.tape().take());
  queue_arenas_[recording_arena_].recycle();
  surplus_arena_.recycle();
  budget_ = unlimited;
  engine_->hooks_recorded = false;
}

void Applier::shrink() noexcept {
  pool_.free_spares();
  spare_cut = {};
  // Schedules let go of their outboxes when they next run.
  ++engine_->binding_version;
}

void Applier::run_passes(Executor& executor) {
  const PhaseScope scope{*engine_, Phase::systems};
  reporting_->pass_warnings_.clear();
  for (const NamedPass& pass : passes_) {
    for (Error& warning : pass.run(*engine_->owner, executor)) reporting_->pass_warnings_.push_back(std::move(warning));
  }
}

Intake& Applier::intake() {
  if (!intake_) intake_ = std::make_unique<Intake>(*engine_);
  return *intake_;
}

void Applier::add_pass(std::string_view name, Pass pass, const ComponentType* writes) {
  SystemOutline& outline = engine_->outlines["pass " + std::string{name}] = {.position = SystemOutline::after_all,
                                                                             .writes_anything = writes == nullptr};
  if (writes != nullptr) outline.accesses.push_back({writes, Reach::own_row, true});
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

std::vector<PendingPromise> Applier::pending_promises() const {
  return intake_ ? intake_->pending_promises() : std::vector<PendingPromise>{};
}

void Applier::save_buffers(Bytes& out) const {
  buffer_streams_.save(*engine_, out);
  if (intake_) intake_->save(out);
}

bool Applier::stage_buffers(std::string_view saved) {
  buffer_streams_.start_staging();
  if (intake_) intake_->start_staging();
  ByteReader reader{saved};
  while (!reader.rest().empty()) {
    const std::uint32_t stream = reader.get<std::uint16_t>();
    stream < outside_streams.first ? buffer_streams_.stage(stream, reader) : intake().stage(stream, reader);
  }
  return reader.finished();
}

void Applier::restore_buffers() noexcept {
  buffer_streams_.restore();
  if (intake_) intake_->restore();
}

Reporting::Reporting(Applier& applier, bool takes_backlog) noexcept
    : applier_{&applier},
      listing_{applier.report_, &report_},
      current_{applier.reporting_, this},
      warning_{applier.engine_->warnings.open_report, &report_.warnings_},
      takes_backlog_{takes_backlog} {
  if (takes_backlog) report_.rejected_.swap(applier.backlog_);
}

TickReport Reporting::finish() {
  Engine& engine = *applier_->engine_;
  report_.ran_ = true;
  for (const Error& warning : pass_warnings_) engine.warnings.print_once(warning);
  report_.warnings_.insert(report_.warnings_.begin(), std::make_move_iterator(pass_warnings_.begin()),
                           std::make_move_iterator(pass_warnings_.end()));
  if (!takes_backlog_) return std::move(report_);

  engine.warnings.take_backlog();
  const auto warn = [&](std::string_view topic, Error warning) {
    engine.warnings.print_once(warning, topic);
    report_.warnings_.push_back(std::move(warning));
  };
  if (const std::uint64_t dropped = std::exchange(applier_->dropped_from_backlog_, 0); dropped != 0) {
    warn("backlog", {.code = ErrorCode::limit_exceeded,
                     .detail = std::to_string(dropped) +
                               " more rejections from direct calls are not listed; a handler sees them all"});
  }
  if (engine.epoch.take_wrap()) {
    warn("epoch", {.code = ErrorCode::limit_exceeded,
                   .detail = "the epoch has wrapped, so an id that was dead for a whole cycle may be issued again"});
  }
  if (engine.has_refused_query.load(std::memory_order_relaxed)) {
    warn("query", query_in_hook());
    engine.has_refused_query.store(false, std::memory_order_relaxed);
  }
  if (engine.journal != nullptr) {
    if (std::optional<Error> failure = engine.journal->take_failure()) warn("log", std::move(*failure));
  }
  return std::move(report_);
}

}  // namespace tock::detail

namespace tock {

Result<void> after_apply(World& world, std::string_view name, Pass pass, const ComponentType* writes) {
  if (detail::Engine::of(world).locked()) return Error{.code = ErrorCode::world_locked};
  if (pass == nullptr) return Error{.code = ErrorCode::invalid_argument, .detail = "the pass is a null pointer"};
  detail::Applier::of(world).add_pass(name, pass, writes);
  return {};
}

}  // namespace tock

#include <tock/core/version.hpp>

#include "apply/applier.hpp"
#include "explain.hpp"
#include "external/intake.hpp"
#include "playback/input_replay.hpp"
#include "recording/log_recorder.hpp"
#include "save/loader.hpp"

#include <algorithm>
#include <deque>

namespace tock::detail {

namespace {

/// Follows a world through a log's frames.
class Verifier final : LogRecorder, LoggedInputs {
 public:
  Verifier(World& world, LogReader& log)
      : LogRecorder{Engine::of(world), log.head().inputs_only},
        world_{world},
        intake_{Intake::of(world)},
        log_{log},
        depth_{log.deepest_restore()} {
    intake_.logged = this;
  }

  ~Verifier() override {
    if (engine() != nullptr) intake_.logged = nullptr;
  }

  Result<Comparison> run(const Callback<World&>& step) {
    // A world that is at the start already keeps its opaque values and its buffers.
    world_.strict_hash().value_or(~log_.head().strict_hash) == log_.head().strict_hash ? compare(false) : go_back();
    while (!failure && !comparison_.difference) {
      const Result<bool> moved = log_.next();
      if (!moved) comparison_.damage = moved.error();
      if (!moved.value_or(false)) break;
      // No tick follows the direct calls before the end, so `step` cannot repeat them.
      if (log_.head().is_last()) continue;
      log_.head().kind == FrameKind::tick ? run_tick(step) : go_back();
    }
    if (failure) return *failure;
    return std::move(comparison_);
  }

 private:
  struct Kept {
    std::uint64_t strict_hash = 0;
    Snapshot snapshot;
  };

  void fail(ErrorCode code, const char* cause) noexcept {
    attempt([&] { failure = Error{.code = code, .detail = cause}; });
  }

  void run_tick(const Callback<World&>& step) {
    awaits_tick_ = true;
    step(world_);
    if (awaits_tick_) fail(ErrorCode::invalid_argument, "the step ran no tick. Its schedule may have been refused");
  }

  void go_back() {
    const FrameHead& head = log_.head();
    while (!kept_.empty() && kept_.back().snapshot.tick() > head.tick) kept_.pop_back();
    const auto kept = std::ranges::find(kept_, head.strict_hash, &Kept::strict_hash);
    const Override expected{awaits_restore_, true};
    Result<void> restored =
        damaged_at(log_.source(), head.offset, "a restore goes back to a state that the log does not have");
    if (kept != kept_.end()) {
      restored = world_.restore(kept->snapshot);
    } else if (log_.contents() != nullptr) {
      restored = load_contents(world_, *log_.contents(), {}).transform([](const LoadReport& /*report*/) {});
    }
    if (!restored) failure = std::move(restored).error();
  }

  void compare(bool after_tick) {
    const FrameHead& expected = log_.head();
    fill(pending_, expected.kind);
    if (failure) return;
    if (strict_hash_of(pending_.image) == expected.strict_hash) {
      if (after_tick) ++comparison_.ticks;
      return keep_snapshot();
    }
    // The calls that led up to a restore, or to the start, are not repeated.
    RunAt logged = RunAt::of(log_);
    if (!after_tick) logged.entries = pending_.entries;
    Result<Difference> cause = explain(logged, pending_.image, pending_.entries);
    if (!cause) return static_cast<void>(failure = cause.error());
    comparison_.difference = std::move(*cause);
  }

  /// Of the states that a restore of the log may go back to.
  void keep_snapshot() {
    const std::uint64_t hash = log_.head().strict_hash;
    if (!depth_ || (!kept_.empty() && kept_.back().strict_hash == hash)) return;
    Kept newest{hash, {}};
    while (!kept_.empty() &&
           (kept_.size() == restore_window || world_.tick() - kept_.front().snapshot.tick() > *depth_)) {
      newest.snapshot = std::move(kept_.front().snapshot);
      kept_.pop_front();
    }
    if (world_.snapshot(newest.snapshot)) kept_.push_back(std::move(newest));
  }

  bool apply() override {
    if (!awaits_tick_ || failure) return false;
    const Result<bool> any = replay_inputs(*engine(), log_.entries(), *log_.last_contents());
    if (!any) failure = any.error();
    return any.value_or(false);
  }

  void tick_ended() noexcept override {
    if (!std::exchange(awaits_tick_, false)) fail(ErrorCode::invalid_argument, "the step ran more than one tick");
    attempt([this] { compare(true); });
  }

  void restored(bool /*from_snapshot*/) noexcept override {
    if (!awaits_restore_)
      fail(ErrorCode::invalid_argument, "the step restored the world. Verification repeats the log's restores itself");
    attempt([this] { compare(false); });
  }

  void world_ends() noexcept override {
    fail(ErrorCode::invalid_argument, "the step replaced the world");
    detach();
  }

  std::optional<Error> take_failure() override { return std::nullopt; }

  World& world_;
  Intake& intake_;
  LogReader& log_;
  std::optional<std::uint64_t> depth_;
  std::deque<Kept> kept_;
  PendingFrame pending_;
  Comparison comparison_;
  bool awaits_tick_ = false;
  bool awaits_restore_ = false;
};

}  // namespace

Result<Comparison> verify_log(World& world, const std::string& path, const Callback<World&>& step) {
  if (Result<void> free = LogRecorder::check(Engine::of(world)); !free) return std::move(free).error();
  const Result<std::unique_ptr<LogReader>> log = LogReader::open(path);
  if (!log) return log.error();
  const FileHead& file = (*log)->file();
  if (file.kind != FileKind::log)
    return Error{.code = ErrorCode::incompatible_file, .detail = path + ": this is a saved world, and no log"};
  const std::string versions = "it was recorded with simulation version " + std::to_string(file.simulation_version) +
                               ", and this is " + std::to_string(simulation_version);
  if (file.simulation_version > simulation_version) {
    return Error{.code = ErrorCode::incompatible_file,
                 .detail = path + ": " + versions + ". It can be played back, and not verified"};
  }
  Result<Comparison> outcome = Verifier{world, **log}.run(step);
  if (outcome && outcome->difference && file.simulation_version != simulation_version)
    outcome->difference->what += " (the cause may be that " + versions + ')';
  return outcome;
}

}  // namespace tock::detail

#include "verifier.hpp"

#include "explain.hpp"
#include "format/frame_writer.hpp"
#include "playback/entry_player.hpp"
#include "save/loader.hpp"

#include <algorithm>

namespace tock::detail {

Verifier::Verifier(World& world, LogReader& log, const Callback<World&>& step, std::uint64_t last)
    : LogRecorder{Engine::of(world), log.head().inputs_only ? Filter::inputs : Filter::all},
      world_{world},
      intake_{Intake::of(world)},
      log_{log},
      step_{step},
      uses_tick_hashes_{log.head().inputs_only && log.file().format_version != 1},
      depth_{log.deepest_restore(last)} {
  intake_.logged = this;
}

Verifier::~Verifier() {
  if (engine() != nullptr) intake_.logged = nullptr;
}

void Verifier::start() {
  // A world that is at the start already keeps its opaque values and its buffers.
  if (world_.strict_hash().value_or(~log_.head().strict_hash) == log_.head().strict_hash) {
    compare(false);
  } else {
    go_back();
  }
}

bool Verifier::run_to(std::uint64_t sequence) {
  while (!failure && comparison_.all_agree() && log_.head().sequence < sequence) {
    const Result<bool> moved = log_.next();
    if (!moved) comparison_.damage = moved.error();
    if (!moved.value_or(false)) break;
    // No tick follows the direct calls before the end, so the step cannot repeat them.
    if (log_.head().is_last()) continue;
    if (log_.head().kind == RecordKind::tick) {
      run_tick();
    } else {
      go_back();
    }
  }
  return !failure && comparison_.all_agree();
}

void Verifier::run_unfinished_tick() {
  if (failure || comparison_.difference) return;
  unfinished_ = log_.unfinished();
  if (unfinished_) run_tick();
}

Result<Comparison> Verifier::outcome() const { return failure ? Result<Comparison>{*failure} : comparison_; }

void Verifier::fail(ErrorCode code, const char* cause) noexcept {
  attempt([&] { failure = Error{.code = code, .detail = cause}; });
}

void Verifier::run_tick() {
  awaits_tick_ = true;
  step_(world_);
  if (awaits_tick_) fail(ErrorCode::invalid_argument, "the step ran no tick. Its schedule may have been refused");
}

void Verifier::go_back() {
  const FrameHead& head = log_.head();
  while (!kept_.empty() && kept_.back().snapshot.tick() > head.tick) kept_.pop_back();
  const std::optional<std::uint64_t> tick_hash = uses_tick_hashes_ ? log_.tick_hash() : std::nullopt;
  const auto kept = tick_hash ? std::ranges::find(kept_, *tick_hash, &Kept::tick_hash)
                              : std::ranges::find(kept_, head.strict_hash, &Kept::strict_hash);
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

void Verifier::compare(bool after_tick) {
  const FrameHead& expected = log_.head();
  const Result<std::uint64_t> tick_hash =
      uses_tick_hashes_ ? hasher_.hash(*engine(), Applier::executor_of(*engine())) : std::uint64_t{0};
  if (!tick_hash) {
    failure = tick_hash.error();
    return;
  }
  const bool is_brief = expected.hashes == FrameHashes::tick_hash;
  if (is_brief && *tick_hash == expected.checksum) {
    take_entries(actual_.entries);
  } else {
    fill(actual_);
    if (failure) return;
    if (is_brief || strict_hash_of(actual_.image) != expected.strict_hash) return report_difference(after_tick);
  }
  if (after_tick) ++comparison_.ticks;
  keep_snapshot(expected.strict_hash, *tick_hash);
}

void Verifier::report_difference(bool after_tick) {
  // The calls that led up to a restore, or to the start, are not repeated.
  RunAt logged = RunAt::of(log_);
  if (!after_tick) logged.entries = actual_.entries;
  Result<Difference> cause = explain(logged, actual_.image, actual_.entries);
  if (cause) {
    comparison_.difference = std::move(*cause);
  } else {
    failure = std::move(cause).error();
  }
}

/// Of the states that a restore of the log may go back to.
void Verifier::keep_snapshot(std::uint64_t strict_hash, std::uint64_t tick_hash) {
  if (!depth_) return;
  if (!kept_.empty() &&
      (uses_tick_hashes_ ? kept_.back().tick_hash == tick_hash : kept_.back().strict_hash == strict_hash))
    return;
  Kept newest{strict_hash, tick_hash, {}};
  while (!kept_.empty() &&
         (kept_.size() == restore_window || world_.tick() - kept_.front().snapshot.tick() > *depth_)) {
    newest.snapshot = std::move(kept_.front().snapshot);
    kept_.pop_front();
  }
  if (world_.snapshot(newest.snapshot)) kept_.push_back(std::move(newest));
}

bool Verifier::apply() {
  if (!awaits_tick_ || failure) return false;
  const Result<bool> any = unfinished_ ? replay_inputs(*engine(), unfinished_->inputs, *unfinished_->types)
                                       : replay_inputs(*engine(), log_.entries(), *log_.last_contents());
  if (!any) failure = any.error();
  return any.value_or(false);
}

void Verifier::tick_ended() noexcept {
  if (!std::exchange(awaits_tick_, false)) fail(ErrorCode::invalid_argument, "the step ran more than one tick");
  if (!unfinished_) attempt([this] { compare(true); });
}

void Verifier::restored(bool /*from_snapshot*/) noexcept {
  if (!awaits_restore_)
    fail(ErrorCode::invalid_argument, "the step restored the world. Verification repeats the log's restores itself");
  attempt([this] { compare(false); });
}

void Verifier::world_ends() noexcept {
  fail(ErrorCode::invalid_argument, "the step replaced the world");
  detach();
}

}  // namespace tock::detail

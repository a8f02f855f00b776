#include "explain.hpp"

#include <algorithm>
#include <deque>

namespace tock {

std::string Difference::message() const {
  std::string text = "tick " + std::to_string(tick) + ": " + what;
  if (entity) text += ", entity " + to_string(entity);
  if (!component.empty() || !field.empty())
    text += ", " + component + (component.empty() || field.empty() || field[0] == '[' ? "" : ".") + field;
  if (!expected.empty()) text += ": expected " + expected + ", found " + actual;
  for (const std::string& system : systems) text += (&system == systems.data() ? "; from " : " or ") + system;
  return text;
}

namespace detail {

namespace {

/// Plays a log, and stops only at the states that no later restore undoes.
class Timeline {
 public:
  explicit Timeline(LogReader& log)
      : log_{&log}, depth_{log.deepest_restore()}, ahead_{log.head()}, furthest_{log.head().tick} {
    if (is_undone()) advance();
  }

  [[nodiscard]] const FrameHead& head() const noexcept { return log_->head(); }
  [[nodiscard]] bool has_ended() const noexcept { return has_ended_; }
  [[nodiscard]] bool is_at_stop() const noexcept { return has_ended_ || head().kind == FrameKind::stop; }
  [[nodiscard]] const std::optional<Error>& damage() const noexcept { return damage_; }

  [[nodiscard]] RunAt now() const noexcept {
    RunAt run = RunAt::of(*log_);
    run.follows_restore = follows_restore_;
    return run;
  }

  void advance() {
    do {
      follows_restore_ = head().kind == FrameKind::restore;
      Result<bool> moved = log_->next();
      if (!moved) damage_ = moved.error();
      has_ended_ = !moved.value_or(false);
    } while (!has_ended_ && (head().kind == FrameKind::restore || is_undone()));
  }

 private:
  bool is_undone() {
    // No restore reaches further back than the depth, so it is enough to look that far ahead.
    while (depth_ && ahead_ && (furthest_ < head().tick || furthest_ - head().tick <= *depth_)) {
      ahead_ = read_frame_head(log_->source(), &*ahead_).value_or(std::nullopt);
      if (!ahead_) break;
      furthest_ = std::max(furthest_, ahead_->tick);
      if (ahead_->kind != FrameKind::restore) continue;
      while (!restores_.empty() && restores_.back().tick >= ahead_->tick) restores_.pop_back();
      restores_.push_back(*ahead_);
    }
    while (!restores_.empty() && restores_.front().sequence <= head().sequence) restores_.pop_front();
    return !restores_.empty() && restores_.front().tick < head().tick;
  }

  LogReader* log_;
  std::optional<std::uint64_t> depth_;
  std::optional<FrameHead> ahead_;
  std::uint64_t furthest_;
  std::deque<FrameHead> restores_;  ///< Those ahead that no later one goes back behind.
  bool follows_restore_ = false;
  bool has_ended_ = false;
  std::optional<Error> damage_;
};

Difference one_is_longer(const Timeline& longer, bool is_first) {
  return {.tick = longer.head().tick,
          .what = is_first ? "only the first log has this tick" : "only the second log has this tick"};
}

}  // namespace

Result<Comparison> compare_logs(const std::string& first, const std::string& second,
                                const Callback<std::uint64_t>& progress) {
  const Result<std::unique_ptr<LogReader>> first_log = LogReader::open(first);
  if (!first_log) return first_log.error();
  const Result<std::unique_ptr<LogReader>> second_log = LogReader::open(second);
  if (!second_log) return second_log.error();
  const bool is_strict = (*first_log)->file().simulation_version == (*second_log)->file().simulation_version;
  const bool has_save = (*first_log)->file().kind == FileKind::save || (*second_log)->file().kind == FileKind::save;

  Comparison comparison;
  bool have_met = false;
  Timeline one{**first_log};
  Timeline other{**second_log};
  while (!one.has_ended() && !other.has_ended() && one.is_at_stop() == other.is_at_stop()) {
    if (progress) progress(std::min(one.head().tick, other.head().tick));
    if (one.head().tick != other.head().tick) {
      (one.head().tick < other.head().tick ? one : other).advance();
      continue;
    }
    // A recording may have begun after direct calls, which the other log has in its next tick.
    const bool is_comparable = has_save || one.head().kind == other.head().kind;
    const bool agree = one.head().checksum == other.head().checksum &&
                       (!is_strict || one.head().strict_hash == other.head().strict_hash);
    if (is_comparable && !agree) {
      comparison.difference = explain(one.now(), other.now());
      return comparison;
    }
    have_met = have_met || agree;
    if (one.head().kind == FrameKind::tick && other.head().kind == FrameKind::tick) ++comparison.ticks;
    one.advance();
    other.advance();
  }
  comparison.damage = one.damage() ? one.damage() : other.damage();
  if (comparison.damage) return comparison;
  if (!have_met)
    return Error{.code = ErrorCode::invalid_argument, .detail = first + " and " + second + " have no tick in common"};
  if (!has_save && one.is_at_stop() != other.is_at_stop())
    comparison.difference = one_is_longer(one.is_at_stop() ? other : one, other.is_at_stop());
  return comparison;
}

}  // namespace detail
}  // namespace tock

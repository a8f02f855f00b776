#include "explain.hpp"

#include <algorithm>
#include <deque>

namespace tock {

namespace {

std::string path_in(const Difference& difference) {
  const bool needs_dot = !difference.component.empty() && !difference.field.empty() && difference.field[0] != '[';
  return difference.component + (needs_dot ? "." : "") + difference.field;
}

std::string authors_of(const Difference& difference) {
  std::string text;
  for (const std::string& system : difference.systems) text += (text.empty() ? "from " : " or ") + system;
  return text;
}

}  // namespace

std::string Difference::message() const {
  std::string text = "tick " + std::to_string(tick) + ": " + what;
  if (entity) text += ", entity " + to_string(entity);
  if (!path_in(*this).empty()) text += ", " + path_in(*this);
  if (!expected.empty()) text += ": expected " + expected + ", found " + actual;
  if (!systems.empty()) text += "; " + authors_of(*this);
  for (const Difference& rival : rivals) {
    text += (&rival == rivals.data() ? ". It may follow from " : ", or from ") +
            (rival.component.empty() ? rival.what : path_in(rival));
    text += " (" + (rival.systems.empty() ? "which no system writes" : authors_of(rival)) + ')';
  }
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

  /// The frame before this one, if that is a restore.
  [[nodiscard]] const std::optional<FrameHead>& restore() const noexcept { return restore_; }

  [[nodiscard]] RunAt now() const noexcept {
    RunAt run = RunAt::of(*log_);
    run.follows_restore = restore_.has_value();
    return run;
  }

  void advance() {
    do {
      restore_ = head().kind == FrameKind::restore ? std::optional{head()} : std::nullopt;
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
  std::optional<FrameHead> restore_;
  bool has_ended_ = false;
  std::optional<Error> damage_;
};

bool agree(const FrameHead& one, const FrameHead& other, bool is_strict) noexcept {
  return one.checksum == other.checksum && (!is_strict || one.strict_hash == other.strict_hash);
}

Error nothing_in_common() {
  return {.code = ErrorCode::invalid_argument, .detail = "the two files have no tick in common"};
}

Difference cause_of_parting(const Timeline& one, const Timeline& other) {
  Difference cause = explain(one.now(), other.now());
  if (!one.restore() || !other.restore() || one.restore()->checksum == other.restore()->checksum) return cause;
  return {.tick = one.restore()->tick, .what = "the two runs restored or loaded different states"};
}

/// A save may have been made after any frame of its tick.
Result<Comparison> compare_with_save(Timeline& one, Timeline& other, bool first_is_save, bool is_strict) {
  Timeline& log = first_is_save ? other : one;
  const std::uint64_t tick = (first_is_save ? one : other).head().tick;
  Comparison comparison;
  for (; !log.has_ended(); log.advance()) {
    if (log.head().tick != tick) continue;
    if (agree(one.head(), other.head(), is_strict)) return Comparison{.ticks = 1};
    comparison.difference = explain(one.now(), other.now());
  }
  if (!comparison.difference) comparison.damage = log.damage();
  return comparison.all_agree() ? Result<Comparison>{nothing_in_common()} : comparison;
}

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
  Timeline one{**first_log};
  Timeline other{**second_log};
  const bool first_is_save = (*first_log)->file().kind == FileKind::save;
  if (first_is_save || (*second_log)->file().kind == FileKind::save)
    return compare_with_save(one, other, first_is_save, is_strict);

  Comparison comparison;
  bool have_met = false;
  while (!one.has_ended() && !other.has_ended() && one.is_at_stop() == other.is_at_stop()) {
    if (progress) progress(std::min(one.head().tick, other.head().tick));
    if (one.head().tick != other.head().tick) {
      (one.head().tick < other.head().tick ? one : other).advance();
      continue;
    }
    // A recording may have begun after direct calls, which the other log has in its next tick.
    if (agree(one.head(), other.head(), is_strict)) {
      have_met = true;
    } else if (one.head().kind == other.head().kind) {
      comparison.difference = cause_of_parting(one, other);
      return comparison;
    }
    if (one.head().kind == FrameKind::tick && other.head().kind == FrameKind::tick) ++comparison.ticks;
    one.advance();
    other.advance();
  }
  comparison.damage = one.damage() ? one.damage() : other.damage();
  if (comparison.damage) return comparison;
  if (!have_met) return nothing_in_common();
  if (one.is_at_stop() != other.is_at_stop())
    comparison.difference = one_is_longer(one.is_at_stop() ? other : one, other.is_at_stop());
  return comparison;
}

}  // namespace detail

Result<Comparison> compare_logs(const std::string& first, const std::string& second) {
  return detail::compare_logs(first, second, {});
}

}  // namespace tock

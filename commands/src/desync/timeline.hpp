#pragma once

#include "explain.hpp"

#include <algorithm>
#include <deque>

namespace tock::detail {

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

}  // namespace tock::detail

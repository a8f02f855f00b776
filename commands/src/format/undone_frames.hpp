#pragma once

#include "log_reader.hpp"

#include <algorithm>
#include <deque>

namespace tock::detail {

/// Tells which of a log's frames a later restore undoes, from where the reader stands now and going forward.
class UndoneFrames {
 public:
  explicit UndoneFrames(const LogReader& log)
      : log_{&log}, depth_{log.deepest_restore()}, ahead_{log.head()}, furthest_{log.head().tick} {}

  /// Of the frame that the reader stands on.
  [[nodiscard]] bool is_undone() {
    const FrameHead& head = log_->head();
    // No restore reaches further back than the depth, so it is enough to look that far ahead.
    while (depth_ && ahead_ &&
           (ahead_->sequence < head.sequence || furthest_ < head.tick || furthest_ - head.tick <= *depth_)) {
      ahead_ = read_frame_head(log_->source(), log_->file(), &*ahead_).value_or(std::nullopt);
      if (!ahead_) break;
      furthest_ = std::max(furthest_, ahead_->tick);
      if (ahead_->kind != RecordKind::restore) continue;
      while (!restores_.empty() && restores_.back().tick >= ahead_->tick) restores_.pop_back();
      restores_.push_back(*ahead_);
    }
    while (!restores_.empty() && restores_.front().sequence <= head.sequence) restores_.pop_front();
    return !restores_.empty() && restores_.front().tick < head.tick;
  }

 private:
  const LogReader* log_;
  std::optional<std::uint64_t> depth_;
  std::optional<FrameHead> ahead_;
  std::uint64_t furthest_;
  std::deque<FrameHead> restores_;  ///< Those ahead that no later one goes back behind.
};

}  // namespace tock::detail

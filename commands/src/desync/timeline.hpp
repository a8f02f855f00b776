#pragma once

#include "explain.hpp"
#include "format/undone_frames.hpp"

namespace tock::detail {

/// Plays a log, and stops only at the states that no later restore undoes.
class Timeline {
 public:
  explicit Timeline(LogReader& log) : log_{&log}, undone_{log} {
    if (undone_.is_undone()) advance();
  }

  [[nodiscard]] const FrameHead& head() const noexcept { return log_->head(); }
  [[nodiscard]] bool has_ended() const noexcept { return has_ended_; }
  [[nodiscard]] bool is_at_stop() const noexcept { return has_ended_ || head().kind == RecordKind::stop; }
  [[nodiscard]] const std::optional<Error>& damage() const noexcept { return damage_; }

  /// The frame before this one, if that is a restore.
  [[nodiscard]] const std::optional<FrameHead>& restore() const noexcept { return restore_; }

  /// It has the tick hash in place of the others if that is all the other log has, and this one can tell it.
  [[nodiscard]] RunAt now(const Timeline& other) const {
    RunAt run = RunAt::of(*log_);
    run.follows_restore = restore_.has_value();
    if (other.head().hashes != FrameHashes::tick_hash) return run;
    if (const std::optional<std::uint64_t> hash = log_->tick_hash()) run.head.set_tick_hash(*hash);
    return run;
  }

  void advance() {
    do {
      restore_ = head().kind == RecordKind::restore ? std::optional{head()} : std::nullopt;
      Result<bool> moved = log_->next();
      if (!moved) damage_ = moved.error();
      has_ended_ = !moved.value_or(false);
    } while (!has_ended_ && (head().kind == RecordKind::restore || undone_.is_undone()));
  }

 private:
  LogReader* log_;
  UndoneFrames undone_;
  std::optional<FrameHead> restore_;
  bool has_ended_ = false;
  std::optional<Error> damage_;
};

}  // namespace tock::detail

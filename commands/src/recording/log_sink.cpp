#include "log_sink.hpp"

#include "core_support.hpp"

#include <utility>
#include <vector>

namespace tock::detail {

LogSink::LogSink(FrameWriter writer, std::optional<OutputFile> file, std::uint32_t kept_ticks)
    : writer_{std::move(writer)}, file_{std::move(file)}, kept_ticks_{kept_ticks}, thread_{[this] { serve(); }} {}

LogSink::~LogSink() {
  {
    const std::scoped_lock lock{mutex_};
    stopping_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

PendingFrame& LogSink::next_frame() {
  std::unique_lock lock{mutex_};
  changed_.wait(lock, [this] { return submitted_ - done_ < pending_.size(); });
  return pending_[submitted_ % pending_.size()];
}

void LogSink::submit() {
  {
    const std::scoped_lock lock{mutex_};
    ++submitted_;
  }
  changed_.notify_all();
}

std::optional<Error> LogSink::failure() {
  const std::scoped_lock lock{mutex_};
  return failure_;
}

Result<void> LogSink::flush() {
  std::unique_lock lock{mutex_};
  changed_.wait(lock, [this] { return done_ == submitted_; });
  return failure_ ? Result<void>{*failure_} : Result<void>{};
}

Result<void> LogSink::close() {
  return flush().and_then([this] { return file_ ? file_->close() : Result<void>{}; });
}

Result<void> LogSink::write_kept(const std::string& path) {
  if (file_)
    return Error{.code = ErrorCode::invalid_argument, .detail = "only a recording in memory can be written elsewhere"};
  static_cast<void>(flush());
  // After a failure, the ticks up to it are what a bug report needs.
  if (kept_.empty()) return flush();
  Bytes closing;
  if (Result<void> closed = has_ended_ ? Result<void>{} : writer_.write_closing(closing); !closed) return closed;
  const Bytes head = encode_file_head(FileKind::log);
  std::vector<std::string_view> pieces{head};
  for (const Stretch& stretch : kept_) pieces.emplace_back(stretch.frames);
  pieces.emplace_back(closing);
  return replace_file(path, pieces);
}

void LogSink::serve() {
  std::unique_lock lock{mutex_};
  for (;;) {
    changed_.wait(lock, [this] { return stopping_ || done_ != submitted_; });
    if (done_ == submitted_) return;
    if (!failure_) {
      lock.unlock();
      Result<void> stored = Error{.code = ErrorCode::limit_exceeded, .detail = "out of memory"};
      ignore_exceptions([&] { stored = store(pending_[done_ % pending_.size()]); });
      lock.lock();
      if (!stored) failure_ = std::move(stored).error();
    }
    ++done_;
    changed_.notify_all();
  }
}

Result<void> LogSink::store(PendingFrame& pending) {
  const Result<FrameHead> head = writer_.write(pending, frame_);
  if (!head) return head.error();
  if (file_) return file_->write(frame_);

  has_ended_ = head->is_last();
  // A stretch's ticks are those after its key frame, up to and with the next.
  if (head->kind == FrameKind::tick) {
    ++kept_.back().ticks;
    ++ticks_in_kept_;
  }
  if (head->is_key) kept_.emplace_back();
  kept_.back().frames += frame_;
  for (; kept_.size() > 1 && ticks_in_kept_ - kept_.front().ticks >= kept_ticks_; kept_.pop_front())
    ticks_in_kept_ -= kept_.front().ticks;
  return {};
}

}  // namespace tock::detail

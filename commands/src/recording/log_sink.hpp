#pragma once

#include "format/frame_writer.hpp"

#include <array>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <thread>

namespace tock::detail {

/// Hashes, compresses and stores frames on a thread of its own. One other thread calls it.
class LogSink {
 public:
  /// Without a file, it keeps the frames of the last `kept_ticks`.
  LogSink(FrameWriter writer, std::optional<OutputFile> file, std::uint32_t kept_ticks);
  LogSink(const LogSink&) = delete;
  LogSink& operator=(const LogSink&) = delete;
  ~LogSink();

  /// Room for the next frame. It waits if the thread is behind, which bounds the memory.
  [[nodiscard]] PendingFrame& next_frame();
  void submit();

  /// The first failure so far.
  [[nodiscard]] std::optional<Error> failure();

  // These wait until all that was submitted is done.
  [[nodiscard]] Result<void> flush();
  [[nodiscard]] Result<void> close();
  [[nodiscard]] Result<void> write_kept(const std::string& path);

 private:
  /// The frames from one key frame up to the next.
  struct Stretch {
    Bytes frames;
    std::uint64_t ticks = 0;
  };

  void serve();
  [[nodiscard]] Result<void> store(PendingFrame& pending);

  FrameWriter writer_;
  std::optional<OutputFile> file_;
  std::uint32_t kept_ticks_;
  std::deque<Stretch> kept_;
  std::uint64_t ticks_in_kept_ = 0;
  bool has_ended_ = false;
  Bytes frame_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::array<PendingFrame, 2> pending_;
  std::uint64_t submitted_ = 0;
  std::uint64_t done_ = 0;
  bool stopping_ = false;
  std::optional<Error> failure_;
  std::thread thread_;
};

}  // namespace tock::detail

#pragma once

#include <tock/core/detail/box.hpp>
#include <tock/core/world.hpp>

#include <cstddef>
#include <cstdint>
#include <string>

namespace tock {

namespace detail {
class LogWriter;
}

/// What a `Recording` keeps.
struct RecordOptions {
  /// Keeps only the inputs, a hash of each tick, and the key frames. That is cheap enough to leave on. The states in
  /// between can be recreated only with the game's code: see `seek_log` and `expand_log`.
  bool inputs_only = false;
  /// The number of ticks between key frames, which contain the whole state. This limits the cost of seeking.
  std::uint32_t key_interval = 600;
  /// Gives every record the checksum and the strict hash, and not only key frames and the end. That reads the whole
  /// world each tick, and so also sees writes that leave no mark.
  bool checksums = false;
  /// The limit in bytes for `in_memory`. Above it, fewer ticks are kept. The latest key frame and everything after it
  /// are always kept.
  std::size_t memory_limit = std::size_t{512} << 20U;
};

/// Writes a log of one world, from its current state until the recording is finished or destroyed, or the world is
/// destroyed. A world can have one recording at a time.
///
/// Create, use and destroy it on the thread that drives the world, between ticks. Each tick is hashed, compressed and
/// written as it ends, on the tick's executor. After a failure, recording stops: the next tick's report lists the error
/// as a warning, and `finish` returns it.
class [[nodiscard]] Recording {
 public:
  /// Records to a file, replacing any existing one. A tick's inputs are passed to the operating system before the tick
  /// runs, so the log of a crash can reproduce the crash.
  [[nodiscard]] static Result<Recording> to_file(World& world, const std::string& path,
                                                 const RecordOptions& options = {});

  /// A flight recorder: keeps at least the last `ticks` in memory, and at most twice as many, for `write`.
  /// `RecordOptions::memory_limit` takes priority.
  [[nodiscard]] static Result<Recording> in_memory(World& world, std::uint32_t ticks,
                                                   const RecordOptions& options = {});

  /// `other` can then only be assigned to or destroyed.
  Recording(Recording&& other) noexcept;
  Recording& operator=(Recording&& other) noexcept;
  /// Calls `finish`, and prints any failure that has not been reported yet to standard error.
  ~Recording();

  /// Writes a flight recorder's contents as a complete log, as safely as `save` does. Recording continues.
  [[nodiscard]] Result<void> write(const std::string& path);

  /// Ends the log with the world's current state, and waits until everything is written. Later calls return the same
  /// result.
  [[nodiscard]] Result<void> finish();

 private:
  explicit Recording(detail::Box<detail::LogWriter> writer) noexcept;

  detail::Box<detail::LogWriter> writer_;
};

}  // namespace tock

#pragma once

#include <tock/core/world.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

namespace tock {

namespace detail {
class LogWriter;
}

/// What a `Recording` keeps.
struct RecordOptions {
  /// Keeps only the inputs, a hash of each tick, and the key frames. That is cheap enough to leave on. The states in
  /// between take the game's code: see `seek_log` and `expand_log`.
  bool inputs_only = false;
  /// A key frame, with the whole state, is written every so many ticks. That bounds the work of seeking.
  std::uint32_t key_interval = 600;
  /// Gives every record the checksum and the strict hash, and not only key frames and the end. That reads the whole
  /// world each tick, and so also sees writes that leave no mark.
  bool checksums = false;
  /// In bytes, for `in_memory`. Past it, fewer ticks are kept. The latest key frame and what follows it always stay.
  std::size_t memory_limit = std::size_t{512} << 20U;
};

/// Writes a log of one world, from its state now until it is finished or destroyed, or the world ends. A world has one
/// at a time.
///
/// Make, use and destroy it on the thread that drives the world, between ticks. Each tick is hashed, compressed and
/// written as it ends, on the tick's executor. After a failure it records no more: the next
/// tick's report has that among its warnings, and `finish` returns it.
class [[nodiscard]] Recording {
 public:
  /// Replaces the file. A tick's inputs are handed to the system before it runs, so the log of a crash can repeat it.
  [[nodiscard]] static Result<Recording> to_file(World& world, const std::string& path,
                                                 const RecordOptions& options = {});

  /// A flight recorder: keeps at least the last `ticks` in memory, and at most twice that, for `write`. Its
  /// `memory_limit` comes first.
  [[nodiscard]] static Result<Recording> in_memory(World& world, std::uint32_t ticks,
                                                   const RecordOptions& options = {});

  /// `other` can then only be assigned to or destroyed.
  Recording(Recording&& other) noexcept;
  Recording& operator=(Recording&& other) noexcept;
  /// Finishes, and prints to standard error a failure that nobody has been told of.
  ~Recording();

  /// Writes what a flight recorder holds as a whole log, as safely as `save` does, and records on.
  [[nodiscard]] Result<void> write(const std::string& path);

  /// Ends the log with the world's state now, and waits until all is written. Later calls give the same result.
  [[nodiscard]] Result<void> finish();

 private:
  explicit Recording(std::unique_ptr<detail::LogWriter> writer) noexcept;

  std::unique_ptr<detail::LogWriter> writer_;
};

}  // namespace tock

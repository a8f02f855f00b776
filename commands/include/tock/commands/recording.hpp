#pragma once

#include <tock/core/world.hpp>

#include <cstdint>
#include <memory>
#include <string>

namespace tock {

namespace detail {
class LogWriter;
}

/// What a `Recording` keeps.
struct RecordOptions {
  /// Keeps only the starting state, the inputs and the hashes. That is enough to verify a game, and not to play it
  /// back.
  bool inputs_only = false;
  /// The whole state is written every so many ticks, which bounds the work of seeking.
  std::uint32_t key_interval = 600;
};

/// Writes a log of one world, from its state now until it is finished or destroyed, or the world ends. A world has one
/// at a time.
///
/// Make, use and destroy it on the thread that drives the world, between ticks. Compressing and writing happen on a
/// thread of its own, and a tick waits if that falls two ticks behind. After a failure it records no more: the next
/// tick's report has that among its warnings, and `finish` returns it.
class [[nodiscard]] Recording {
 public:
  /// Replaces the file. Each tick is handed to the system as it is done, so a crash leaves a usable log.
  [[nodiscard]] static Result<Recording> to_file(World& world, const std::string& path,
                                                 const RecordOptions& options = {});

  /// A flight recorder: keeps at least the last `ticks` in memory, and at most twice that, for `write`.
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

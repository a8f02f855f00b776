#pragma once

#include <tock/commands/log_entry.hpp>
#include <tock/commands/migrations.hpp>
#include <tock/commands/saved_state.hpp>
#include <tock/core/detail/box.hpp>
#include <tock/core/world.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace tock {

namespace detail {
struct PlaybackState;

/// Null if it cannot be made.
using MakeMirror = std::unique_ptr<Keeper> (*)(World& world, const ComponentType& type, const SavedType& saved);
[[nodiscard]] Result<void> define_types(World& world, const SavedTypes& types, MakeMirror make_mirror);
}  // namespace detail

/// Information about a whole log or saved world.
struct LogInfo {
  std::string path;
  std::uint64_t size = 0;  ///< The file's size in bytes, when it was opened.
  std::uint32_t format_version = 0;
  std::uint32_t simulation_version = 0;
  bool is_save = false;
  bool inputs_only = false;
};

/// Reads a log without the game's code: its types, its entries and its states. It is positioned on one *record* at a
/// time. A record is a state and the entries that led to it. A saved world reads as a log of one record.
///
/// One thread may use it at a time. The pointers and references that it returns are valid until its position changes.
/// Its memory grows with the world's size and the key interval, and by 32 bytes for each key frame.
class Playback {
 public:
  /// What `open` does with a saved world that has bytes after its end.
  enum class SaveTail : std::uint8_t {
    refused,
    reported_later,  ///< `next` and `seek` report them, like the damaged end of a log.
  };

  /// Opens a file, positioned on its first record.
  [[nodiscard]] static Result<Playback> open(const std::string& path);
  [[nodiscard]] static Result<Playback> open(const std::string& path, SaveTail tail);

  /// `other` can then only be assigned to or destroyed.
  Playback(Playback&& other) noexcept;
  Playback& operator=(Playback&& other) noexcept;
  ~Playback();

  [[nodiscard]] LogInfo info() const;
  /// The tick of each record, up to where the file is damaged or ends. Reads every record's header.
  [[nodiscard]] std::vector<std::uint64_t> ticks() const;

  // Changing position. After a `damaged_file` error, the position is on an intact record.

  /// Moves to the next record: after a tick, after a restore, or at the end of recording. Returns false if there is
  /// none.
  [[nodiscard]] Result<bool> next();
  /// Moves to the previous record. Returns false if there is none. In a log of format 1, it plays forward from a key
  /// frame.
  [[nodiscard]] Result<bool> previous();
  /// Moves to the record where `World::tick` was `tick`, or to the last such record if restores made several. Fails
  /// with `invalid_argument` if there is none.
  [[nodiscard]] Result<void> seek(std::uint64_t tick);
  /// Like `seek`, but moves to the last time that the tick ran, and not to a restore of that tick.
  [[nodiscard]] Result<void> seek_last_run(std::uint64_t tick);

  // The current record.

  [[nodiscard]] RecordKind kind() const noexcept;
  [[nodiscard]] std::uint64_t tick() const noexcept;
  [[nodiscard]] bool is_key_frame() const noexcept;
  /// The byte offset in the file where the record ends.
  [[nodiscard]] std::uint64_t position() const noexcept;
  /// True if a later restore goes back to before this record. The first call after a seek or a step back reads all
  /// later headers.
  [[nodiscard]] bool is_undone();

  /// False between the key frames of a log of inputs, unless the log was made with `RecordOptions::checksums`. If
  /// false, `checksum` and `strict_hash` both return the tick hash, which can be compared only with that of another
  /// such log.
  [[nodiscard]] bool has_checksum() const noexcept;
  /// The value that `World::checksum` returned.
  [[nodiscard]] std::uint64_t checksum() const noexcept;
  /// The value that `World::strict_hash` returned.
  [[nodiscard]] std::uint64_t strict_hash() const noexcept;

  /// False between the key frames of a log of inputs.
  [[nodiscard]] bool has_state() const noexcept;
  /// Null unless `has_state` is true.
  [[nodiscard]] const SavedState* state() const noexcept;
  /// Includes at least the types of the record's state and entries.
  [[nodiscard]] const SavedTypes& types() const noexcept;
  [[nodiscard]] LogEntries entries() const;
  /// The inputs of the tick that did not finish, if this is the last record of a log that was never closed, as after a
  /// crash.
  [[nodiscard]] std::optional<LogEntries> unfinished_tick() const;

  // Call these on the thread that drives the world, between ticks.

  /// Like `load`, but loads this record's state. The game can continue from it.
  [[nodiscard]] Result<LoadReport> load_into(World& world, const Migrations& migrations = {}) const;

  /// Brings a world to this record's state without running its systems. If the last call brought the world to the
  /// previous record, the logged commands are applied again, so the world's hooks see each change. Of the commands that
  /// hooks record, only local ones are applied. Values that changed in place are then copied from the log. Otherwise,
  /// and for a restore record, the state is loaded.
  ///
  /// The world must know the log's types, or get them from `define_types`. Fails with `replay_differs` at the first
  /// command whose outcome differs from the log: the error names the command, and the world stays in the middle of the
  /// tick until the next call. Fails with `incompatible_file` for a log of inputs, a log of format 1, or a type with a
  /// keeper that the game defines.
  [[nodiscard]] Result<void> replay_into(World& world);

 private:
  explicit Playback(detail::Box<detail::PlaybackState> state) noexcept;

  detail::Box<detail::PlaybackState> state_;
};

}  // namespace tock

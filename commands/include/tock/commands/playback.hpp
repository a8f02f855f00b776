#pragma once

#include <tock/commands/log_entry.hpp>
#include <tock/commands/migrations.hpp>
#include <tock/commands/saved_state.hpp>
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

/// What holds for a whole log or saved world.
struct LogInfo {
  std::string path;
  std::uint64_t size = 0;  ///< In bytes, when it was opened.
  std::uint32_t format_version = 0;
  std::uint32_t simulation_version = 0;
  bool is_save = false;
  bool inputs_only = false;
};

/// Reads a log without the game's code: its types, its entries and its states. It stands on one *record* at a time,
/// which is a state and the entries that led to it. A saved world reads as a log of one record.
///
/// One thread uses it at a time. What it hands out by pointer or reference holds until it moves. Its memory grows with
/// the world's size and the key interval, and by 32 bytes for each key frame.
class Playback {
 public:
  /// What `open` does with a saved world that has bytes after its end.
  enum class SaveTail : std::uint8_t {
    refused,
    reported_later,  ///< By `next` and `seek`, like the damaged end of a log.
  };

  /// Stands on the first record.
  [[nodiscard]] static Result<Playback> open(const std::string& path);
  [[nodiscard]] static Result<Playback> open(const std::string& path, SaveTail tail);

  /// `other` can then only be assigned to or destroyed.
  Playback(Playback&& other) noexcept;
  Playback& operator=(Playback&& other) noexcept;
  ~Playback();

  [[nodiscard]] LogInfo info() const;
  /// The tick of each record, as far as the file is whole. It reads the header of each.
  [[nodiscard]] std::vector<std::uint64_t> ticks() const;

  // Moving. With `damaged_file` it stands on a record that is whole.

  /// Goes to the next record: after a tick, after a restore, or at the end of recording. False if there is none.
  [[nodiscard]] Result<bool> next();
  /// Goes to the record before. False if there is none. In a log of format 1, it plays on from a key frame.
  [[nodiscard]] Result<bool> previous();
  /// Goes to where `World::tick` was this number: the last time, if restores made several. `invalid_argument` if never.
  [[nodiscard]] Result<void> seek(std::uint64_t tick);
  /// The same, but to the last time that the tick ran, and not to a restore of it.
  [[nodiscard]] Result<void> seek_run(std::uint64_t tick);

  // The record that it stands on.

  [[nodiscard]] RecordKind kind() const noexcept;
  [[nodiscard]] std::uint64_t tick() const noexcept;
  [[nodiscard]] bool is_key_frame() const noexcept;
  /// Where it ends in the file, in bytes.
  [[nodiscard]] std::uint64_t position() const noexcept;
  /// Whether a later restore goes back behind it. The first call after a seek or a step back reads all later headers.
  [[nodiscard]] bool is_undone();

  /// False between the key frames of a log of inputs, unless that was made with `RecordOptions::checksums`. The next
  /// two then both give the tick hash, which can be compared only with another such log's.
  [[nodiscard]] bool has_checksum() const noexcept;
  /// What `World::checksum` gave.
  [[nodiscard]] std::uint64_t checksum() const noexcept;
  /// What `World::strict_hash` gave.
  [[nodiscard]] std::uint64_t strict_hash() const noexcept;

  /// False between the key frames of a log of inputs.
  [[nodiscard]] bool has_state() const noexcept;
  /// Null unless it `has_state`.
  [[nodiscard]] const SavedState* state() const noexcept;
  /// At least those of its state and its entries.
  [[nodiscard]] const SavedTypes& types() const noexcept;
  [[nodiscard]] LogEntries entries() const;
  /// If it is the last of a log that was never closed, as after a crash, the inputs of the tick that did not end.
  [[nodiscard]] std::optional<LogEntries> unfinished_tick() const;

  // These are for the thread that drives the world, between ticks.

  /// Like `load`, with this state. The game can run on from it.
  [[nodiscard]] Result<LoadReport> load_into(World& world, const Migrations& migrations = {}) const;

  /// Brings a world to this state without running its systems. If the last call brought it to the record before, the
  /// logged commands are applied again, so its hooks see each change. Of the commands that those record, only local
  /// ones are applied. Values that changed in place are then taken from the log. Otherwise, and for a restore, it
  /// loads.
  ///
  /// The world must know the log's types, or get them from `define_types`. `replay_differs` names the first command
  /// whose outcome is not the log's, and leaves the world in the middle of the tick until the next call.
  /// `incompatible_file` for a log of inputs, a log of format 1, or a type with a keeper of the game's own.
  [[nodiscard]] Result<void> replay_into(World& world);

 private:
  explicit Playback(std::unique_ptr<detail::PlaybackState> state) noexcept;

  std::unique_ptr<detail::PlaybackState> state_;
};

}  // namespace tock

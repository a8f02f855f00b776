#pragma once

#include <tock/commands/playback.hpp>

#include "changes.hpp"
#include "contents.hpp"
#include "log_index.hpp"

#include <limits>
#include <memory>
#include <optional>

namespace tock::detail {

/// Plays a log or a saved world, frame by frame and in either direction. It always stands on a frame that was whole.
class LogReader {
 public:
  using SaveTail = Playback::SaveTail;

  /// A frame, and the last key frame up to it.
  struct Place {
    FrameHead key;
    FrameHead frame;
  };

  /// The tick after the last frame of a log that was never closed.
  struct Unfinished {
    Bytes inputs;  ///< For an `EntryReader`.
    Image image;
    std::optional<Contents> types;
  };

  [[nodiscard]] static Result<std::unique_ptr<LogReader>> open(ByteSource source, SaveTail tail = SaveTail::refused);
  [[nodiscard]] static Result<std::unique_ptr<LogReader>> open(const std::string& path,
                                                               SaveTail tail = SaveTail::refused);

  LogReader(ByteSource source, FileHead file) : source_{std::move(source)}, file_{file} {}

  [[nodiscard]] const ByteSource& source() const noexcept { return source_; }
  [[nodiscard]] const FileHead& file() const noexcept { return file_; }
  /// It has both hashes wherever there is a state.
  [[nodiscard]] const FrameHead& head() const noexcept { return at_.frame; }
  /// Null if the frame has neither that hash nor a state.
  [[nodiscard]] std::optional<std::uint64_t> tick_hash() const;
  /// What happened since the frame before, for an `EntryReader`.
  [[nodiscard]] std::string_view entries() const noexcept { return payload_.entries; }
  /// Null if this frame has no state.
  [[nodiscard]] const Contents* contents() const noexcept { return head().has_state ? last_contents() : nullptr; }
  /// The last state that the log had, for the types of the entries. Null only if the file changed while it was read.
  [[nodiscard]] const Contents* last_contents() const noexcept { return contents_ ? &*contents_ : nullptr; }

  /// Null unless this is a save that holds anything but its one record.
  [[nodiscard]] std::optional<Error> save_damage() const;
  /// Null unless the file ends with this frame, or with inputs of the tick after it.
  [[nodiscard]] std::unique_ptr<Unfinished> unfinished() const;

  /// False after the last frame. An error also names the last whole tick.
  [[nodiscard]] Result<bool> next();
  /// False on the first frame.
  [[nodiscard]] Result<bool> previous();

  /// The last frame of a tick, apart from the closing one. With `for_entries`, a restore to that tick counts only if no
  /// other frame has it.
  [[nodiscard]] Result<Place> find(std::uint64_t tick, bool for_entries = false);
  [[nodiscard]] Result<void> go_to(const Place& place);
  [[nodiscard]] Result<void> seek(std::uint64_t tick, bool for_entries = false) {
    return find(tick, for_entries).and_then([this](const Place& place) { return go_to(place); });
  }

  /// The most ticks by which any restore from here on is behind the furthest tick before it. Null if there is no
  /// restore up to the frame with this sequence number.
  [[nodiscard]] std::optional<std::uint64_t> deepest_restore(
      std::uint64_t last = std::numeric_limits<std::uint64_t>::max()) const;

 private:
  /// The sections of a frame's payload.
  struct Payload {
    std::unique_ptr<Bytes> bytes = std::make_unique<Bytes>();
    std::string_view entries{};
    std::string_view changes{};
    std::string_view parts{};
  };

  [[nodiscard]] const LogIndex& index();
  /// Makes `heads_` those of a stretch, as far as they are whole.
  void read_heads(const Stretch& stretch);
  [[nodiscard]] Result<Place> place_of(std::uint64_t sequence);

  // These move without checking the state. After an error, `recover` must be called.
  [[nodiscard]] Result<void> read_payload(const FrameHead& head);
  [[nodiscard]] Result<void> enter_key(const FrameHead& key);
  [[nodiscard]] Result<void> enter_next(const FrameHead& head);
  [[nodiscard]] Result<void> enter_previous();
  [[nodiscard]] Result<void> move_to(const Place& place);
  void stand_on(const FrameHead& head) noexcept;

  [[nodiscard]] Result<void> check_state();
  void recover(const Place& place);

  ByteSource source_;
  FileHead file_;
  Place at_;
  FrameUnpacker unpacker_;
  Payload payload_;
  Payload incoming_;
  MovingImage state_;
  std::optional<Contents> contents_;  ///< Null while the image has changed and is not checked.

  std::optional<LogIndex> index_;
  std::vector<FrameHead> heads_;
  std::optional<Error> heads_damage_;
};

}  // namespace tock::detail

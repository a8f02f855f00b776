#pragma once

#include "contents.hpp"
#include "frame.hpp"

#include <memory>
#include <optional>

namespace tock::detail {

/// Plays a log or a saved world, frame by frame. It always stands on a frame that was whole.
class LogReader {
 public:
  /// What `open` does with a save that has bytes after its record. With `deferred`, they are reported by `next`, `seek`
  /// and `save_damage`, like the damaged tail of a log.
  enum class SaveTail : bool { refused, deferred };

  [[nodiscard]] static Result<std::unique_ptr<LogReader>> open(ByteSource source, SaveTail tail = SaveTail::refused);
  [[nodiscard]] static Result<std::unique_ptr<LogReader>> open(const std::string& path,
                                                               SaveTail tail = SaveTail::refused);

  LogReader(ByteSource source, FileHead file) : source_{std::move(source)}, file_{file} {}

  [[nodiscard]] const ByteSource& source() const noexcept { return source_; }
  [[nodiscard]] const FileHead& file() const noexcept { return file_; }
  [[nodiscard]] const FrameHead& head() const noexcept { return head_; }
  /// What happened since the frame before, for an `EntryReader`.
  [[nodiscard]] std::string_view entries() const noexcept { return entries_; }
  /// Null if this frame has no state.
  [[nodiscard]] const Contents* contents() const noexcept {
    return head_.has_state && contents_ ? &*contents_ : nullptr;
  }
  /// The last state that the log had, for the types of the entries.
  [[nodiscard]] const Contents* last_contents() const noexcept { return contents_ ? &*contents_ : nullptr; }

  /// Null unless this is a save that holds anything but its one record.
  [[nodiscard]] std::optional<Error> save_damage() const;

  /// False after the last frame. An error also names the last whole tick.
  [[nodiscard]] Result<bool> next();
  /// With `for_entries`, a restore to that tick counts only if no other frame has it.
  [[nodiscard]] Result<void> seek(std::uint64_t tick, bool for_entries = false);

  /// Calls `visit(head)` for every frame, without reading their payloads. Returns the damage that stopped it.
  template <class Visit>
  std::optional<Error> scan(Visit visit) const {
    for (std::optional<FrameHead> head;;) {
      Result<std::optional<FrameHead>> read = read_frame_head(source_, head ? &*head : nullptr);
      if (!read) return std::move(read).error();
      head = *read;
      if (!head) return std::nullopt;
      visit(*head);
    }
  }

  /// The most ticks by which any restore is behind the furthest tick before it. Null if there is no restore.
  [[nodiscard]] std::optional<std::uint64_t> deepest_restore() const;

 private:
  [[nodiscard]] Result<void> play(const FrameHead& head);
  [[nodiscard]] Result<void> play_state(const FrameHead& head, std::string_view delta);
  /// Goes to a key frame, and from there to a later one.
  [[nodiscard]] Result<void> play_from(const FrameHead& key, std::uint64_t sequence);

  ByteSource source_;
  FileHead file_;
  FrameHead head_;
  FrameHead key_;  ///< The last key frame up to `head_`.
  FrameUnpacker unpacker_;
  Bytes payload_;
  Bytes entries_;
  Image image_;
  std::optional<Contents> contents_;
};

}  // namespace tock::detail

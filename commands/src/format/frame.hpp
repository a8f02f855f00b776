// The format folder reads and writes the bytes of logs and saved worlds. It may use executors.
#pragma once

#include <tock/commands/executor.hpp>
#include <tock/commands/log_entry.hpp>

#include "file.hpp"

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

// The records of a log or a saved world. `docs/formats.md` has their bytes.
namespace tock::detail {

inline constexpr std::uint32_t format_version = 2;

enum class FileKind : std::uint8_t { log, save };

struct FileHead {
  static constexpr std::size_t size = 24;

  FileKind kind;
  std::uint32_t format_version;
  std::uint32_t simulation_version;

  /// Whether it ends with a `LogIndex`, if it is whole.
  [[nodiscard]] bool has_index() const noexcept { return kind == FileKind::log && format_version >= 2; }
};

[[nodiscard]] Bytes encode_file_head(FileKind kind, std::uint32_t version = format_version);
/// `incompatible_file` for a foreign file or a newer format.
[[nodiscard]] Result<FileHead> read_file_head(const ByteSource& source);

/// Which hashes of its state a frame has.
enum class FrameHashes : std::uint8_t {
  both,       ///< The checksum and the strict hash.
  tick_hash,  ///< The tick hash, in place of each of those.
  none,       ///< A reader works them out from the state.
};

struct FrameHead {
  static constexpr std::size_t size = 64;

  RecordKind kind = RecordKind::start;
  bool has_state = false;
  bool is_key = false;  ///< Whether its state needs no earlier frame.
  bool inputs_only = false;
  FrameHashes hashes = FrameHashes::none;
  std::uint64_t sequence = 0;
  std::uint64_t tick = 0;
  std::uint64_t checksum = 0;
  std::uint64_t strict_hash = 0;
  std::uint32_t stored_size = 0;
  std::uint32_t plain_size = 0;
  std::uint64_t payload_hash = 0;
  std::uint64_t offset = 0;  ///< In its file.

  void set_both_hashes(std::uint64_t its_checksum, std::uint64_t its_strict_hash) noexcept {
    hashes = FrameHashes::both;
    checksum = its_checksum;
    strict_hash = its_strict_hash;
  }
  void set_tick_hash(std::uint64_t hash) noexcept {
    hashes = FrameHashes::tick_hash;
    checksum = strict_hash = hash;
  }

  [[nodiscard]] bool is_last() const noexcept { return kind == RecordKind::stop || kind == RecordKind::save; }
  [[nodiscard]] std::uint64_t end() const noexcept { return offset + size + stored_size; }
};

/// Appends the hash of the bytes to them.
void seal(Bytes& bytes);
/// Whether they end with the hash of the bytes before. There must be room for that.
[[nodiscard]] bool is_sealed(std::string_view bytes) noexcept;

/// `damaged_file`, with the file's name and the offset.
[[nodiscard]] Error damaged_at(const ByteSource& source, std::uint64_t offset, const std::string& cause);

/// Reads the head of the frame after `previous`, or of the first. Null after the last.
[[nodiscard]] Result<std::optional<FrameHead>> read_frame_head(const ByteSource& source, const FileHead& file,
                                                               const FrameHead* previous);
/// Reads the head of the key frame that an index says is there.
[[nodiscard]] Result<FrameHead> read_key_head(const ByteSource& source, const FileHead& file, std::uint64_t offset);

/// Calls `visit(head)` for each frame after `previous`, or from the first, until that returns false. It reads no
/// payloads. Returns the damage that stopped it.
template <class Visit>
std::optional<Error> scan_frames(const ByteSource& source, const FileHead& file, const FrameHead* previous,
                                 Visit visit) {
  for (FrameHead head;; previous = &head) {
    Result<std::optional<FrameHead>> read = read_frame_head(source, file, previous);
    if (!read) return std::move(read).error();
    if (!*read) return std::nullopt;
    head = **read;
    if (!visit(head)) return std::nullopt;
  }
}

/// A notice holds inputs of a tick that has begun. It stands before the frame with this sequence
/// number, and matters only if that frame never came.
[[nodiscard]] Bytes encode_notice(std::uint64_t sequence, std::string_view payload);
/// The payloads of the notices after this frame. Null unless a log of format 2 is cut short just after them.
[[nodiscard]] std::optional<std::vector<Bytes>> read_last_notices(const ByteSource& source, const FileHead& file,
                                                                  const FrameHead& last);

/// Compresses frames, and keeps its memory between them.
class FramePacker {
 public:
  /// Fills in the sizes and the payload's hash, and replaces `frame`. The executor may be null.
  [[nodiscard]] Result<void> pack(FrameHead& head, std::string_view payload, Executor* executor, Bytes& frame);

 private:
  std::vector<std::shared_ptr<void>> contexts_;  ///< By thread.
};

class FrameUnpacker {
 public:
  FrameUnpacker();

  [[nodiscard]] Result<void> unpack(const ByteSource& source, const FrameHead& head, Bytes& payload);

 private:
  std::shared_ptr<void> context_;
  Bytes stored_;
};

}  // namespace tock::detail

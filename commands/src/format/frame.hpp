// The format folder reads and writes the bytes of logs and saved worlds. It uses only core.
#pragma once

#include "file.hpp"

#include <cstdint>
#include <memory>
#include <optional>

// The records of a log or a saved world. `docs/formats.md` has their bytes.
namespace tock::detail {

inline constexpr std::uint32_t format_version = 1;

enum class FileKind : std::uint8_t { log, save };

struct FileHead {
  static constexpr std::size_t size = 24;

  FileKind kind;
  std::uint32_t simulation_version;
};

[[nodiscard]] Bytes encode_file_head(FileKind kind);
/// `incompatible_file` for a foreign file or a newer format.
[[nodiscard]] Result<FileHead> read_file_head(const ByteSource& source);

enum class FrameKind : std::uint8_t { start, tick, restore, stop, save };

struct FrameHead {
  static constexpr std::size_t size = 64;

  FrameKind kind = FrameKind::start;
  bool has_state = false;
  bool is_key = false;  ///< Whether its state needs no earlier frame.
  bool inputs_only = false;
  std::uint64_t sequence = 0;
  std::uint64_t tick = 0;
  std::uint64_t checksum = 0;
  std::uint64_t strict_hash = 0;
  std::uint32_t stored_size = 0;
  std::uint32_t plain_size = 0;
  std::uint64_t payload_hash = 0;
  std::uint64_t offset = 0;  ///< Where it was read.

  [[nodiscard]] bool is_last() const noexcept { return kind == FrameKind::stop || kind == FrameKind::save; }
  [[nodiscard]] std::uint64_t end() const noexcept { return offset + size + stored_size; }
};

/// `damaged_file`, with the file's name and the offset.
[[nodiscard]] Error damaged_at(const ByteSource& source, std::uint64_t offset, const std::string& cause);

/// Reads the head of the frame after `previous`, or of the first. Null after the last.
[[nodiscard]] Result<std::optional<FrameHead>> read_frame_head(const ByteSource& source, const FrameHead* previous);

/// Compresses frames, and keeps its memory between them.
class FramePacker {
 public:
  FramePacker();

  /// Fills in the sizes and the payload's hash, and replaces `frame`.
  [[nodiscard]] Result<void> pack(FrameHead head, std::string_view payload, Bytes& frame);

 private:
  std::shared_ptr<void> context_;
  Bytes room_;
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

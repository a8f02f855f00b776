#pragma once

#include "frame.hpp"

#include <optional>
#include <vector>

namespace tock::detail {

/// The frames from one key frame up to the next.
struct Stretch {
  std::uint64_t offset;  ///< Of the key frame.
  std::uint64_t sequence;
  std::uint64_t least_tick;
  std::uint64_t most_tick;
};

/// Where the key frames of a log are. A log of format 2 ends with it.
struct LogIndex {
  /// Takes the index from the end of the file. If none is there, it goes through the heads of all frames.
  [[nodiscard]] static LogIndex of(const ByteSource& source, const FileHead& file);
  /// Null if the file does not end with an index.
  [[nodiscard]] static std::optional<LogIndex> read(const ByteSource& source);

  /// The first frame must be a key frame.
  void add(const FrameHead& head);
  [[nodiscard]] Bytes encode() const;
  [[nodiscard]] std::uint64_t encoded_size() const noexcept;

  std::vector<Stretch> stretches;
  std::optional<Error> damage;  ///< What stopped it from going through all frames.
  std::uint64_t last_tick = 0;  ///< Before that damage.
};

}  // namespace tock::detail

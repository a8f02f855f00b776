#pragma once

#include "format/frame_writer.hpp"
#include "format/log_index.hpp"

#include <deque>
#include <functional>
#include <optional>

namespace tock::detail {

/// Where a log's frames go: into a file, or into memory, of which only the latest are kept.
class LogSink {
 public:
  /// How much is kept in memory.
  struct Limits {
    std::uint32_t ticks = 0;
    std::size_t bytes = 0;
  };

  /// Takes the bytes of a whole log, in pieces.
  using Output = std::function<Result<void>(std::span<const std::string_view>)>;

  /// The file has its header.
  explicit LogSink(OutputFile file) noexcept : file_{std::move(file)} {}
  explicit LogSink(Limits limits) noexcept : limits_{limits} {}

  /// Whether the next frame should be a key frame, so that older ones can be dropped.
  [[nodiscard]] bool wants_key() const noexcept;

  /// The executor may be null.
  [[nodiscard]] Result<void> store(FrameHead head, const FrameWriter::Payload& payload, Executor* executor);
  /// Requires a file.
  [[nodiscard]] Result<void> store_notice(std::string_view payload);

  /// Waits until all is on the disk.
  [[nodiscard]] Result<void> close();
  /// The state of the last frame, if it is not null, gives the closing frame its hashes.
  [[nodiscard]] Result<void> write_kept(const Output& output, const Image* last_state);

 private:
  /// A stretch in memory. Its ticks are those after its key frame, up to and with the next.
  struct KeptStretch {
    std::deque<Bytes> frames;
    std::size_t bytes = 0;
    std::uint64_t ticks = 0;
  };

  [[nodiscard]] Result<void> append(std::string_view bytes);
  void keep(const FrameHead& head, Bytes frame);

  FrameWriter writer_;
  LogIndex index_;
  std::optional<OutputFile> file_;
  std::uint64_t file_size_ = FileHead::size;

  Limits limits_;
  std::deque<KeptStretch> kept_;
  std::uint64_t kept_ticks_ = 0;
  std::size_t kept_bytes_ = 0;
  bool has_ended_ = false;
};

}  // namespace tock::detail

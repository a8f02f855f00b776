#pragma once

#include "core_state.hpp"
#include "frame.hpp"

#include <cstdint>
#include <deque>
#include <utility>

namespace tock::detail {

/// A log of inputs leaves out the state of a restore that goes back to one of so many frames.
inline constexpr std::size_t restore_window = 64;

/// What the world's thread hands over for one frame.
struct PendingFrame {
  FrameKind kind = FrameKind::start;
  bool from_snapshot = false;  ///< Of a restore. Otherwise a file was loaded.
  Image image;
  Bytes entries;
};

/// Encodes pending frames.
class FrameWriter {
 public:
  /// With a `key_interval` of zero, only frames that need one are keys.
  FrameWriter(bool inputs_only, std::uint32_t key_interval) : inputs_only_{inputs_only}, key_interval_{key_interval} {}

  /// Replaces `frame`, and leaves the pending frame's image with no meaning.
  [[nodiscard]] Result<FrameHead> write(PendingFrame& pending, Bytes& frame);

  /// A closing frame for the frames so far, which changes nothing and leaves the writer as it is.
  [[nodiscard]] Result<void> write_closing(Bytes& frame);

 private:
  /// Whether a restore goes back to a recent frame. It forgets those that the restore undoes.
  [[nodiscard]] bool goes_back_to_recent(const FrameHead& head);

  /// A frame without a state still describes the types that are new since the last key frame, for its inputs.
  void encode_new_types(const Image& image);

  bool inputs_only_;
  std::uint32_t key_interval_;
  std::uint32_t ticks_since_key_ = 0;
  std::optional<FrameHead> last_;
  std::deque<std::pair<std::uint64_t, std::uint64_t>> recent_;  ///< Ticks and their strict hashes.
  Image previous_;
  Bytes payload_;
  FramePacker packer_;
};

}  // namespace tock::detail

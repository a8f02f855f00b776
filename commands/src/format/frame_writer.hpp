#pragma once

#include "core_state.hpp"
#include "frame.hpp"

#include <cstdint>
#include <optional>

namespace tock::detail {

/// A log of inputs leaves out the state of a restore that goes back to one of so many frames.
inline constexpr std::size_t restore_window = 64;

/// Gives a head the tick and both hashes of this state. `limit_exceeded` if a reader would refuse the state.
[[nodiscard]] Result<void> take_hashes(const Image& image, FrameHead& head);

/// The record of a saved world.
[[nodiscard]] Result<Bytes> encode_save(const Image& image);

/// Encodes the frames of one file in turn.
class FrameWriter {
 public:
  struct Payload {
    std::string_view entries{};
    std::string_view changes{};
    const Image* parts = nullptr;  ///< A key frame's state, or the types that the entries of a frame without one need.
  };

  /// Gives the head its sequence number, and replaces `frame`. The executor may be null.
  [[nodiscard]] Result<void> write(FrameHead& head, const Payload& payload, Executor* executor, Bytes& frame);

  /// A closing frame for the frames so far, which changes nothing and leaves the writer as it is. It has the hashes of
  /// `state`, or of the last frame if that is null.
  [[nodiscard]] Result<void> write_closing(const Image* state, Bytes& frame);

  [[nodiscard]] std::uint64_t next_sequence() const noexcept { return last_ ? last_->sequence + 1 : 0; }

 private:
  std::optional<FrameHead> last_;
  Bytes payload_;
  FramePacker packer_;
};

}  // namespace tock::detail

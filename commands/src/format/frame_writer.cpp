#include "frame_writer.hpp"

#include "contents.hpp"
#include "limits.hpp"
#include "parts.hpp"

namespace tock::detail {

Result<void> take_hashes(const Image& image, FrameHead& head) {
  if (size_of(image) > most_bytes)
    return Error{.code = ErrorCode::limit_exceeded, .detail = "a file holds a state of at most 2 GiB"};
  const Result<Contents> contents = Contents::of(image);
  if (!contents) return Error{.code = ErrorCode::limit_exceeded, .detail = contents.error().detail};
  return check_readable(*contents).transform([&] {
    head.tick = contents->clock().tick;
    head.set_both_hashes(contents->checksum(), strict_hash_of(image));
  });
}

Result<Bytes> encode_save(const Image& image) {
  FrameHead head{.kind = RecordKind::save, .has_state = true, .is_key = true};
  Bytes frame;
  return take_hashes(image, head)
      .and_then([&] { return FrameWriter{}.write(head, {.parts = &image}, nullptr, frame); })
      .transform([&] { return std::move(frame); });
}

Result<void> FrameWriter::write(FrameHead& head, const Payload& payload, Executor* executor, Bytes& frame) {
  head.sequence = next_sequence();
  payload_.clear();
  if (!payload.entries.empty() || !payload.changes.empty() || payload.parts != nullptr) {
    put_text(payload_, payload.entries);
    put_text(payload_, payload.changes);
  }
  if (payload.parts != nullptr) encode_parts(*payload.parts, payload_);
  Result<void> packed = packer_.pack(head, payload_, executor, frame);
  if (packed) last_ = head;
  // A log of inputs has no use for so much memory until its next key frame.
  if (head.is_key) Bytes{}.swap(payload_);
  return packed;
}

Result<void> FrameWriter::write_closing(const Image* state, Bytes& frame) {
  FrameHead head = *last_;
  head.kind = RecordKind::stop;
  head.is_key = false;
  head.has_state = !head.inputs_only;
  ++head.sequence;
  const Result<void> hashed = state != nullptr ? take_hashes(*state, head) : Result<void>{};
  return hashed.and_then([&] { return packer_.pack(head, {}, nullptr, frame); });
}

}  // namespace tock::detail

#include "frame_writer.hpp"

#include "contents.hpp"
#include "delta.hpp"
#include "limits.hpp"

namespace tock::detail {

bool FrameWriter::goes_back_to_recent(const FrameHead& head) {
  while (!recent_.empty() && recent_.back().first > head.tick) recent_.pop_back();
  return !recent_.empty() && recent_.back() == std::pair{head.tick, head.strict_hash};
}

void FrameWriter::encode_new_types(const Image& image) {
  Image none;
  Image types;
  for (const auto& [key, rows] : image) {
    if (key.kind == PartKind::type && previous_.try_emplace(key).second) types.emplace(key, rows);
  }
  encode_delta(none, types, payload_);
}

Result<FrameHead> FrameWriter::write(PendingFrame& pending, Bytes& frame) {
  if (size_of(pending.image) > most_bytes)
    return Error{.code = ErrorCode::limit_exceeded, .detail = "a file holds a state of at most 2 GiB"};
  const Result<Contents> contents = Contents::of(pending.image);
  if (!contents) return Error{.code = ErrorCode::limit_exceeded, .detail = contents.error().detail};
  if (Result<void> readable = check_readable(*contents); !readable) return std::move(readable).error();
  FrameHead head{.kind = pending.kind,
                 .inputs_only = inputs_only_,
                 .sequence = last_ ? last_->sequence + 1 : 0,
                 .tick = contents->clock().tick,
                 .checksum = contents->checksum(),
                 .strict_hash = strict_hash_of(pending.image)};

  const bool is_restore = head.kind == FrameKind::restore;
  const bool is_known = is_restore && pending.from_snapshot && goes_back_to_recent(head);
  const bool is_due = head.kind == FrameKind::tick && key_interval_ != 0 && ++ticks_since_key_ >= key_interval_;
  head.is_key = !last_ || is_due || (inputs_only_ && is_restore && !is_known);
  head.has_state = head.is_key || !inputs_only_;
  if (head.is_key) {
    // A reader may start here.
    ticks_since_key_ = 0;
    recent_.clear();
    previous_.clear();
  }
  if (!is_known) recent_.emplace_back(head.tick, head.strict_hash);
  if (recent_.size() > restore_window) recent_.pop_front();

  payload_.clear();
  if (head.has_state || !pending.entries.empty()) put_text(payload_, pending.entries);
  if (head.has_state) {
    encode_delta(previous_, pending.image, payload_);
    previous_.swap(pending.image);
  } else if (!pending.entries.empty()) {
    encode_new_types(pending.image);
  }
  last_ = head;
  return packer_.pack(head, payload_, frame).transform([&] { return head; });
}

Result<void> FrameWriter::write_closing(Bytes& frame) {
  FrameHead head = *last_;
  head.kind = FrameKind::stop;
  head.is_key = false;
  head.has_state = !inputs_only_;
  ++head.sequence;
  return packer_.pack(head, {}, frame);
}

}  // namespace tock::detail

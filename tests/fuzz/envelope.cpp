#include "envelope.hpp"

#include "format/changes.hpp"
#include "format/contents.hpp"
#include "format/log_index.hpp"
#include "format/parts.hpp"
#include "format/version1_changes.hpp"

#include <cstdint>
#include <optional>

namespace test::fuzz {
namespace {

using namespace tock::detail;
using tock::RecordKind;

constexpr unsigned kind_mask = 7;
constexpr unsigned notice_kind = 7;
constexpr unsigned state_bit = 8;
constexpr unsigned key_bit = 16;
constexpr unsigned inputs_bit = 32;

bool follow(std::uint32_t version, const FrameHead& head, std::string_view payload, MovingImage& state) {
  ByteReader reader{payload};
  if (!payload.empty()) reader.text();
  if (head.is_key) state = {};
  if (version == 1) return apply_version1_changes(reader.rest(), state.image);
  const std::string_view changes = payload.empty() ? payload : reader.text();
  return head.is_key ? decode_parts(reader.rest(), state.image) : apply_changes(changes, Direction::forward, state);
}

/// Gives the head the hashes that a reader will work out, as far as the payload makes sense.
void forge_hashes(std::uint32_t version, FrameHead& head, std::string_view payload, MovingImage& state) {
  head.hashes = version == 1 || head.has_state ? FrameHashes::both : FrameHashes::tick_hash;
  if (!follow(version, head, payload, state)) state = {};
  const tock::Result<Contents> contents = Contents::of(state.image);
  if (!head.has_state && head.kind == RecordKind::tick) ++head.tick;
  if (!head.has_state || !contents) return;
  head.tick = contents->clock().tick;
  head.set_both_hashes(contents->checksum(), strict_hash_of(state.image));
}

}  // namespace

std::string seal(std::string_view input, bool as_save) {
  ByteReader reader{input};
  const std::uint32_t version = reader.get<std::uint8_t>();
  if (version == 0 || version > format_version) return std::string{input};
  Bytes file = encode_file_head(as_save ? FileKind::save : FileKind::log, version);
  Bytes frame;
  FramePacker packer;
  MovingImage state;
  LogIndex index;
  for (FrameHead head; !reader.rest().empty();) {
    const unsigned flags = reader.get<std::uint8_t>();
    const std::uint64_t length = reader.varint();
    const std::string_view payload = reader.take(std::min<std::uint64_t>(length, reader.rest().size()));
    if ((flags & kind_mask) == notice_kind) {
      file += encode_notice(head.sequence, payload);
      continue;
    }
    head.kind = static_cast<RecordKind>((flags & kind_mask) % (static_cast<unsigned>(RecordKind::save) + 1));
    head.has_state = (flags & state_bit) != 0;
    head.is_key = (flags & key_bit) != 0;
    head.inputs_only = (flags & inputs_bit) != 0;
    head.offset = file.size();
    forge_hashes(version, head, payload, state);
    packer.pack(head, payload, nullptr, frame).value();
    file += frame;
    if (head.is_key || !index.stretches.empty()) index.add(head);
    if (head.kind == RecordKind::stop && version != 1) file += index.encode();
    ++head.sequence;
  }
  return file;
}

std::string unseal(std::string_view file) {
  const ByteSource source{file};
  const FileHead file_head = read_file_head(source).value();
  Bytes input(1, static_cast<char>(file_head.format_version));
  Bytes payload;
  FrameUnpacker unpacker;
  FrameHead last;
  scan_frames(source, file_head, nullptr, [&](const FrameHead& head) {
    unpacker.unpack(source, last = head, payload).value();
    input += static_cast<char>(static_cast<unsigned>(head.kind) | (head.has_state ? state_bit : 0) |
                               (head.is_key ? key_bit : 0) | (head.inputs_only ? inputs_bit : 0));
    put_text(input, payload);
    return true;
  });
  for (const Bytes& notice : read_last_notices(source, file_head, last).value_or(std::vector<Bytes>{})) {
    input += static_cast<char>(notice_kind);
    put_text(input, notice);
  }
  return input;
}

}  // namespace test::fuzz

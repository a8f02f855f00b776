#include "envelope.hpp"

#include "format/contents.hpp"
#include "format/delta.hpp"
#include "format/frame.hpp"

#include <cstdint>
#include <optional>

namespace test::fuzz {
namespace {

using namespace tock::detail;

constexpr unsigned kind_mask = 7;
constexpr unsigned state_bit = 8;
constexpr unsigned key_bit = 16;
constexpr unsigned inputs_bit = 32;

/// Gives the head the hashes that a reader will work out, as far as the payload makes sense.
void forge_hashes(FrameHead& head, std::string_view payload, Image& image) {
  ByteReader reader{payload};
  if (!payload.empty()) reader.text();
  if (head.is_key) image.clear();
  if (!apply_delta(reader.rest(), image)) return image.clear();
  const tock::Result<Contents> contents = Contents::of(image);
  if (!head.has_state && head.kind == FrameKind::tick) ++head.tick;
  if (!head.has_state || !contents) return;
  head.tick = contents->clock().tick;
  head.checksum = contents->checksum();
  head.strict_hash = strict_hash_of(image);
}

}  // namespace

std::string seal(std::string_view input, bool as_save) {
  ByteReader reader{input};
  if (reader.get<std::uint8_t>() != 0) return std::string{input};
  Bytes file = encode_file_head(as_save ? FileKind::save : FileKind::log);
  Bytes frame;
  FramePacker packer;
  Image image;
  for (FrameHead head; !reader.rest().empty(); ++head.sequence) {
    const unsigned flags = reader.get<std::uint8_t>();
    const std::uint64_t length = reader.varint();
    const std::string_view payload = reader.take(std::min<std::uint64_t>(length, reader.rest().size()));
    head.kind = static_cast<FrameKind>((flags & kind_mask) % (static_cast<unsigned>(FrameKind::save) + 1));
    head.has_state = (flags & state_bit) != 0;
    head.is_key = (flags & key_bit) != 0;
    head.inputs_only = (flags & inputs_bit) != 0;
    forge_hashes(head, payload, image);
    packer.pack(head, payload, frame).value();
    file += frame;
  }
  return file;
}

std::string unseal(std::string_view file) {
  const ByteSource source{file};
  Bytes input(1, '\0');
  Bytes payload;
  FrameUnpacker unpacker;
  for (auto head = read_frame_head(source, nullptr).value(); head; head = read_frame_head(source, &*head).value()) {
    unpacker.unpack(source, *head, payload).value();
    input += static_cast<char>(static_cast<unsigned>(head->kind) | (head->has_state ? state_bit : 0) |
                               (head->is_key ? key_bit : 0) | (head->inputs_only ? inputs_bit : 0));
    put_text(input, payload);
  }
  return input;
}

}  // namespace test::fuzz

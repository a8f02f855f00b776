#include "parts.hpp"

#include "limits.hpp"

#include <limits>
#include <utility>

namespace tock::detail {

void KeyWriter::put_name(std::string_view name, Bytes& out) {
  const auto [known, is_new] = names_.try_emplace(name, names_.size());
  put_varint(out, known->second);
  if (is_new) put_text(out, name);
}

void KeyWriter::write(const PartKey& key, Bytes& out) {
  put(out, static_cast<std::uint8_t>(key.kind));
  // The columns of a table come together.
  const std::string_view owner = key.owner.encoded();
  const std::size_t new_number = owners_.size();
  if (owner.data() != last_owner_.first.data())
    last_owner_ = {owner, owners_.try_emplace(owner, new_number).first->second};
  put_varint(out, last_owner_.second);
  if (last_owner_.second == new_number) {
    put_varint(out, key.owner.size());
    for (const std::string& name : key.owner.names()) put_name(name, out);
  }
  put_name(key.type, out);
}

std::string KeyReader::take_name(ByteReader& reader) {
  const std::uint64_t number = reader.varint();
  if (number == names_.size()) names_.push_back(reader.text());
  if (number < names_.size()) copied_ += names_[static_cast<std::size_t>(number)].size();
  if (number < names_.size() && copied_ <= most_name_bytes)
    return std::string{names_[static_cast<std::size_t>(number)]};
  reader.fail();
  return {};
}

PartKey KeyReader::read(ByteReader& reader) {
  const auto kind = reader.get<std::uint8_t>();
  const std::uint64_t number = reader.varint();
  if (number == owners_.size()) {
    const std::size_t count = reader.count();
    if (count > most_owners_in_key) reader.fail();
    std::vector<std::string> names;
    while (names.size() < count && !reader.failed()) names.push_back(take_name(reader));
    owners_.emplace_back(std::move(names));
  }
  if (kind > static_cast<std::uint8_t>(PartKind::buffers) || number >= owners_.size()) reader.fail();
  if (reader.failed()) return {};
  return {static_cast<PartKind>(kind), owners_[static_cast<std::size_t>(number)], take_name(reader)};
}

void put_width(Bytes& out, std::uint32_t width) { put_varint(out, width == Rows::ragged ? 0 : width + 1); }

std::uint32_t take_width(ByteReader& reader) noexcept {
  const std::uint64_t code = reader.varint();
  if (code > most_bytes) reader.fail();
  return code == 0 ? Rows::ragged : static_cast<std::uint32_t>(code - 1);
}

void encode_parts(const Image& image, Bytes& out) {
  KeyWriter keys;
  for (const auto& [key, rows] : image) {
    keys.write(key, out);
    put_width(out, rows.width);
    put_varint(out, rows.count);
    if (rows.width != Rows::ragged) out += rows.bytes;
    for (std::size_t row = 0; row < rows.ends.size(); ++row) put_text(out, rows[row]);
  }
}

bool decode_parts(std::string_view bytes, Image& image) {
  ByteReader reader{bytes};
  KeyReader keys;
  for (std::size_t size = size_of(image); !reader.rest().empty();) {
    auto& [key, rows] = *image.try_emplace(image.end(), keys.read(reader));
    rows.start(take_width(reader));
    const std::uint64_t count = reader.varint();
    if (count > std::numeric_limits<std::uint32_t>::max()) return false;
    if (rows.width != Rows::ragged) {
      rows.bytes = reader.take(count * rows.width);
      rows.count = static_cast<std::uint32_t>(count);
    } else if (count > most_bytes / sizeof(std::uint64_t)) {
      return false;
    }
    while (rows.count < count && !reader.failed()) {
      rows.bytes += reader.text();
      rows.end_row();
    }
    size += size_of(key, rows);
    if (size > most_bytes) return false;
  }
  return reader.finished();
}

}  // namespace tock::detail

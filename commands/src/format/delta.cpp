#include "delta.hpp"

#include <tock/core/prefetch.hpp>

#include <tock/core/detail/shape.hpp>

#include "limits.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

namespace tock::detail {

namespace {

using Word = std::uint32_t;
using Mask = std::uint64_t;
constexpr std::size_t block_size = 64 * sizeof(Word);

enum class Change : std::uint8_t { removed, written };

std::size_t size_of(const Rows& rows) noexcept {
  constexpr std::size_t overhead = 256;
  return overhead + rows.bytes.size() + sizeof(std::uint64_t) * rows.ends.size();
}

/// Brings bytes to a length, and then pads them with zeros to whole blocks.
void pad(Bytes& bytes, std::size_t size) {
  bytes.resize(size);
  bytes.resize(align_up(size, block_size));
}

/// One bit for each byte, which is zero or one. The product gathers eight of them in its top byte.
Mask mask_of(const std::array<char, 64>& bytes) noexcept {
  Mask mask = 0;
  for (std::size_t i = 0; i < 64; i += 8) mask |= (load_number<Mask>(&bytes[i]) * 0x0102040810204080U >> 56U) << i;
  return mask;
}

/// Things that move steadily have equal differences, which compress better than their values or an exclusive or.
void encode_words(Bytes& before, Bytes& after, Bytes& out) {
  constexpr std::size_t lead = 2048;
  const std::size_t size = after.size();
  pad(before, size);
  pad(after, size);
  std::size_t mask_at = out.size();
  out.resize(out.size() + after.size() / block_size * sizeof(Mask));
  for (std::size_t at = 0; at < after.size(); at += block_size, mask_at += sizeof(Mask)) {
    // Two loops, since the first can then be vectorised.
    std::array<Word, 64> differences;
    std::array<char, 64> differs;
    const char* const old = &before[at];
    const char* const now = &after[at];
    // Both images are far larger than the cache, and the hardware does not fetch ahead across pages.
    for (std::size_t line = at + lead; line < std::min(at + lead + block_size, after.size()); line += 64) {
      prefetch_to_read(&before[line]);
      prefetch_to_read(&after[line]);
    }
    for (std::size_t i = 0; i < 64; ++i) {
      differences[i] = load_number<Word>(now + i * sizeof(Word)) - load_number<Word>(old + i * sizeof(Word));
      differs[i] = differences[i] != 0 ? 1 : 0;
    }
    const Mask mask = mask_of(differs);
    if (mask == 0) continue;
    std::array<char, block_size> words;
    std::size_t used = 0;
    for (Mask left = mask; left != 0; left &= left - 1, used += sizeof(Word))
      store_number(&words[used], differences[static_cast<std::size_t>(std::countr_zero(left))]);
    store_number(&out[mask_at], mask);
    out.append(words.data(), used);
  }
  after.resize(size);
}

void apply_words(ByteReader& reader, Bytes& bytes, std::size_t size) {
  ByteReader masks{reader.take(align_up(size, block_size) / block_size * sizeof(Mask))};
  if (reader.failed()) return;
  pad(bytes, size);
  for (std::size_t at = 0; at < bytes.size(); at += block_size) {
    for (Mask mask = masks.get<Mask>(); mask != 0; mask &= mask - 1) {
      char* const word = &bytes[at + sizeof(Word) * static_cast<std::size_t>(std::countr_zero(mask))];
      store_number<Word>(word, load_number<Word>(word) + reader.get<Word>());
    }
  }
  bytes.resize(size);
}

/// For each row: zero if it is as it was, or else one more than its length, and its bytes.
void encode_ragged(const Rows& before, const Rows& after, Bytes& out) {
  for (std::size_t row = 0; row < after.count; ++row) {
    const bool kept = row < before.count && before[row] == after[row];
    put_varint(out, kept ? 0 : after[row].size() + 1);
    if (!kept) out += after[row];
  }
}

void apply_ragged(ByteReader& reader, Rows& rows, std::uint32_t count) {
  const Rows before = std::exchange(rows, {.width = Rows::ragged, .count = 0, .bytes = {}, .ends = {}});
  while (rows.count < count && !reader.failed()) {
    const std::uint64_t code = reader.varint();
    if (code == 0 && rows.count >= before.count) return reader.fail();
    rows.bytes += code == 0 ? before[rows.count] : reader.take(code - 1);
    rows.end_row();
  }
}

PartKey take_key(ByteReader& reader) {
  const auto kind = reader.get<std::uint8_t>();
  const std::size_t names = reader.count();
  if (kind > static_cast<std::uint8_t>(PartKind::buffers) || names > most_owners_in_key)
    return reader.fail(), PartKey{};
  PartKey key{static_cast<PartKind>(kind), std::vector<std::string>(names)};
  for (std::string& name : key.owner) name = reader.text();
  key.type = reader.text();
  return key;
}

std::size_t size_of(const PartKey& key) noexcept {
  constexpr std::size_t overhead = 32;
  std::size_t size = key.type.size();
  for (const std::string& name : key.owner) size += overhead + name.size();
  return size;
}

}  // namespace

std::size_t size_of(const Image& image) noexcept {
  std::size_t size = 0;
  for (const auto& [key, rows] : image) size += size_of(key) + size_of(rows);
  return size;
}

void encode_delta(Image& before, Image& after, Bytes& out) {
  const auto announce = [&](Change change, const PartKey& key) {
    put(out, static_cast<std::uint8_t>(change));
    put_key(out, key);
  };
  for (const auto& [key, rows] : before) {
    if (!after.contains(key)) announce(Change::removed, key);
  }
  for (auto& [key, rows] : after) {
    const auto [place, is_new] = before.try_emplace(key);
    Rows& old = place->second;
    if (!is_new && old == rows) continue;
    announce(Change::written, key);
    put(out, rows.width);
    put(out, rows.count);
    if (old.width != rows.width) old.start(rows.width);
    rows.width == Rows::ragged ? encode_ragged(old, rows, out) : encode_words(old.bytes, rows.bytes, out);
  }
}

bool apply_delta(std::string_view delta, Image& image) {
  ByteReader reader{delta};
  // What a frame writes is bounded too, or it could rewrite one huge part over and over.
  std::size_t written = 0;
  while (!reader.rest().empty()) {
    const auto change = static_cast<Change>(reader.get<std::uint8_t>());
    const PartKey key = take_key(reader);
    if (change == Change::removed && image.erase(key) != 0) continue;
    const auto width = reader.get<std::uint32_t>();
    const auto count = reader.get<std::uint32_t>();
    const std::uint64_t least_size = std::uint64_t{count} * (width == Rows::ragged ? sizeof(std::uint64_t) : width);
    if (change != Change::written || reader.failed() || least_size > most_bytes - written) return false;

    Rows& rows = image[key];
    if (rows.width != width) rows.start(width);
    if (width == Rows::ragged) {
      apply_ragged(reader, rows, count);
    } else {
      rows.count = count;
      apply_words(reader, rows.bytes, static_cast<std::size_t>(least_size));
    }
    written += size_of(key) + size_of(rows);
    if (written > most_bytes) return false;
  }
  return reader.finished() && size_of(image) <= most_bytes;
}

}  // namespace tock::detail

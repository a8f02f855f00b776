#include "version1_changes.hpp"

#include <tock/core/detail/shape.hpp>

#include "chunk_changes.hpp"
#include "limits.hpp"

#include <bit>
#include <map>
#include <utility>

namespace tock::detail {

namespace {

using Mask = std::uint64_t;
constexpr std::size_t block_size = 64 * sizeof(Word);

enum class Change : std::uint8_t { removed, written };

/// Brings bytes to a length, and then pads them with zeros to whole blocks.
void pad(Bytes& bytes, std::size_t size) {
  bytes.resize(size);
  bytes.resize(align_up(size, block_size));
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

/// For each row there is zero if it is as it was, or else one more than its length, and its bytes.
void apply_ragged(ByteReader& reader, Rows& rows, std::uint32_t count) {
  const Rows before = std::exchange(rows, {.width = Rows::ragged, .count = 0, .bytes = {}, .ends = {}});
  while (rows.count < count && !reader.failed()) {
    const std::uint64_t code = reader.varint();
    if (code == 0 && rows.count >= before.count) return reader.fail();
    rows.bytes += code == 0 ? before[rows.count] : reader.take(code - 1);
    rows.end_row();
  }
}

/// Each key repeats its owners. `known` has those that were met before, by their bytes.
PartKey take_key(ByteReader& reader, std::map<std::string_view, Owners>& known) {
  const auto kind = reader.get<std::uint8_t>();
  const std::string_view start = reader.rest();
  const std::size_t count = reader.count();
  if (kind > static_cast<std::uint8_t>(PartKind::buffers) || count > most_owners_in_key) reader.fail();
  std::vector<std::string_view> names;
  while (names.size() < count && !reader.failed()) names.push_back(reader.text());
  if (reader.failed()) return {};
  const auto [owners, is_new] = known.try_emplace(start.substr(0, start.size() - reader.rest().size()));
  if (is_new) owners->second = Owners{std::vector<std::string>{names.begin(), names.end()}};
  return {static_cast<PartKind>(kind), owners->second, std::string{reader.text()}};
}

}  // namespace

bool apply_version1_changes(std::string_view changes, Image& image) {
  std::map<std::string_view, Owners> owners;
  ByteReader reader{changes};
  // What a frame writes is bounded too, or it could rewrite one huge part over and over.
  std::size_t written = 0;
  while (!reader.rest().empty()) {
    const auto change = static_cast<Change>(reader.get<std::uint8_t>());
    const PartKey key = take_key(reader, owners);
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
    written += size_of(key, rows);
    if (written > most_bytes) return false;
  }
  return reader.finished() && size_of(image) <= most_bytes;
}

}  // namespace tock::detail

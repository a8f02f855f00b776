#include "image.hpp"

#include <tock/core/hash.hpp>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace tock::detail {

namespace {

/// Hashes bytes as they come, since the keys of a wide table's columns together can be far larger than its values.
class RunningHash {
 public:
  RunningHash() noexcept { XXH3_64bits_reset(&state_); }

  void add(std::string_view bytes) noexcept { XXH3_64bits_update(&state_, bytes.data(), bytes.size()); }
  [[nodiscard]] std::uint64_t value() const noexcept { return XXH3_64bits_digest(&state_); }

 private:
  XXH3_state_t state_{};
};

}  // namespace

RowsView Rows::chunk(std::uint32_t number) const noexcept {
  const std::size_t first = std::min<std::size_t>(std::size_t{number} * chunk_rows, count);
  const std::size_t rows = std::min<std::size_t>(chunk_rows, count - first);
  if (width != ragged) return {{bytes.data() + first * width, rows * width}};
  const std::size_t start = start_of(first);
  return {{bytes.data() + start, start_of(first + rows) - start}, std::span{ends}.subspan(first, rows), start};
}

std::uint64_t strict_hash_of(const Image& image) {
  RunningHash hash;
  Bytes piece;
  for (const auto& [key, rows] : image) {
    if (key.kind >= PartKind::type) break;
    hash.add(piece.assign(1, static_cast<char>(key.kind)));
    hash.add(key.owner.encoded());
    piece.clear();
    put_text(piece, key.type);
    put(piece, rows.count);
    put(piece, stable_hash(rows.bytes));
    hash.add(piece);
  }
  return hash.value();
}

std::uint64_t tick_hash_seed(const PartKey& key) noexcept {
  return stable_hash(key.type, key.owner.hash() + static_cast<std::uint64_t>(key.kind));
}

std::uint64_t tick_hash_of(const Image& image) noexcept {
  std::uint64_t sum = 0;
  for (const auto& [key, rows] : image) {
    if (key.kind >= PartKind::type) break;
    const std::uint64_t seed = tick_hash_seed(key);
    for (std::uint32_t chunk = 0; chunk < rows.chunk_count(); ++chunk)
      sum += tick_hash_term(rows.chunk(chunk).bytes, seed, chunk);
  }
  return sum;
}

}  // namespace tock::detail

#include <tock/core/hash.hpp>

#include "encode.hpp"
#include "fixed_copy.hpp"
#include "row_hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>

static_assert(XXH_VERSION_NUMBER >= 800, "Tock needs xxHash 0.8 or later, since XXH3 gave other hashes before");

namespace tock {

std::uint64_t stable_hash(std::string_view text, std::uint64_t seed) noexcept {
  return XXH3_64bits_withSeed(text.data(), text.size(), seed);
}

std::uint64_t stable_hash(std::span<const Entity> entities, std::uint64_t seed) {
  if constexpr (detail::little_endian) {
    return XXH3_64bits_withSeed(entities.data(), entities.size_bytes(), seed);
  } else {
    detail::Bytes bytes;
    for (const Entity entity : entities) detail::put(bytes, entity.to_bits());
    return stable_hash(bytes, seed);
  }
}

std::string stable_bytes(const ValueType& type, const void* value) {
  detail::Bytes bytes;
  detail::encode(type, value, bytes);
  return bytes;
}

namespace detail {

namespace {

/// XXH3 picks its way by the length. Here the compiler knows its range, so it picks once and hoists what the seed adds.
template <std::size_t Least, std::size_t Most>
#if defined(__GNUC__)
[[gnu::flatten]]
#endif
std::uint64_t sum_between(const char* rows, std::size_t size, std::size_t count, std::uint64_t seed) noexcept {
  size = std::clamp(size, Least, Most);
  std::uint64_t sum = 0;
  for (; count != 0; --count, rows += size) sum += XXH3_64bits_withSeed(rows, size, seed);
  return sum;
}

std::uint64_t sum_of_block(const char* rows, std::size_t size, std::size_t count, std::uint64_t seed) noexcept {
  if (size > 8 && size <= 16) return sum_between<9, 16>(rows, size, count, seed);
  if (size > 16 && size <= 32) return sum_between<17, 32>(rows, size, count, seed);
  if (size > 32 && size <= 64) return sum_between<33, 64>(rows, size, count, seed);
  if (size > 64 && size <= 128) return sum_between<65, 128>(rows, size, count, seed);
  std::uint64_t sum = 0;
  for (; count != 0; --count, rows += size) sum += XXH3_64bits_withSeed(rows, size, seed);
  return sum;
}

}  // namespace

std::uint64_t sum_of_rows(std::span<const RowPiece> pieces, std::size_t count, std::uint64_t seed) {
  constexpr std::size_t block_rows = 128;
  std::size_t row_size = 0;
  for (const RowPiece& piece : pieces) row_size += piece.size;
  Bytes block(std::min(block_rows, count) * row_size, '\0');
  std::uint64_t sum = 0;
  for (std::size_t first = 0; first < count; first += block_rows) {
    const std::size_t rows = std::min(block_rows, count - first);
    char* to = block.data();
    for (const RowPiece& piece : pieces) {
      with_fixed_copy(piece.size, [to, rows, row_size, stride = piece.stride,
                                   from = static_cast<const char*>(piece.first) + first * piece.stride](auto copy) {
        for (std::size_t row = 0; row < rows; ++row) copy(to + row * row_size, from + row * stride);
      });
      to += piece.size;
    }
    sum += sum_of_block(block.data(), row_size, rows, seed);
  }
  return sum;
}

std::uint64_t sum_of_uneven_rows(const char* bytes, std::span<const std::size_t> ends,
                                 std::span<const std::uint32_t> kinds, std::span<const std::uint64_t> seeds) noexcept {
  std::uint64_t sum = 0;
  std::size_t start = 0;
  for (std::size_t row = 0; row < ends.size(); start = ends[row++])
    sum += XXH3_64bits_withSeed(bytes + start, ends[row] - start, seeds[kinds[row]]);
  return sum;
}

std::uint64_t clock_term(std::uint64_t tick, std::uint64_t seed) {
  Bytes bytes;
  put(bytes, tick);
  put(bytes, seed);
  return stable_hash(bytes);
}

std::uint64_t resource_term(std::string_view name, std::string_view value) noexcept {
  return stable_hash(value, stable_hash(name, 1));
}

std::uint64_t keeper_term(std::string_view component, std::string_view saved) noexcept {
  return saved.empty() ? 0 : stable_hash(saved, stable_hash(component, 2));
}

}  // namespace detail
}  // namespace tock

#include <tock/core/hash.hpp>

#include "encode.hpp"
#include "row_hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cstring>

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

/// Copies in steps of a fixed size, which are a few moves each. The last may overlap the one before it.
template <std::size_t Step>
void gather(const RowPiece& piece, const char* from, std::size_t count, char* to, std::size_t row_size) noexcept {
  const std::size_t last = piece.size - Step;
  for (std::size_t i = 0; i < count; ++i, from += piece.stride, to += row_size) {
    for (std::size_t at = 0; at < last; at += Step) std::memcpy(to + at, from + at, Step);
    std::memcpy(to + last, from + last, Step);
  }
}

}  // namespace

std::uint64_t sum_of_rows(std::span<const RowPiece> pieces, std::size_t count, std::uint64_t seed) {
  constexpr std::size_t block_rows = 64;
  std::size_t row_size = 0;
  for (const RowPiece& piece : pieces) row_size += piece.size;
  Bytes block(std::min(block_rows, count) * row_size, '\0');
  std::uint64_t sum = 0;
  for (std::size_t first = 0; first < count; first += block_rows) {
    const std::size_t rows = std::min(block_rows, count - first);
    char* to = block.data();
    for (const RowPiece& piece : pieces) {
      if (piece.size == 0) continue;
      const auto copy =
          piece.size >= 16 ? &gather<16> : (piece.size >= 8 ? &gather<8> : (piece.size >= 4 ? &gather<4> : &gather<1>));
      copy(piece, static_cast<const char*>(piece.first) + first * piece.stride, rows, to, row_size);
      to += piece.size;
    }
    for (std::size_t i = 0; i < rows; ++i) sum += XXH3_64bits_withSeed(&block[i * row_size], row_size, seed);
  }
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

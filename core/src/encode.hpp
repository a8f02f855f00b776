#pragma once

#include <tock/core/value_type.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

// The portable bytes of a value: its fields in listed order without padding, numbers little-endian, and a string or
// a list after its length as 64 bits.
namespace tock::detail {

/// A string, so that short values need no allocation.
using Bytes = std::string;

void encode(const ValueType& type, const void* value, Bytes& out);
void encode(std::uint64_t number, Bytes& out);

/// A stretch of a value's memory that is its own encoding.
struct Piece {
  std::size_t offset;
  std::size_t size;
};

/// Appends the pieces that make up the encoding of a value at `offset`. False if copying is not enough for this type.
[[nodiscard]] bool append_pieces(const ValueType& type, std::size_t offset, std::vector<Piece>& pieces);

}  // namespace tock::detail

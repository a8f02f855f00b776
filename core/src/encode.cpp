#include "encode.hpp"

#include <algorithm>
#include <bit>
#include <iterator>
#include <string>

namespace tock::detail {

namespace {

constexpr bool little_endian = std::endian::native == std::endian::little;

void encode_scalar(const void* value, std::size_t size, Bytes& out) {
  const auto* const bytes = static_cast<const char*>(value);
  if constexpr (little_endian) {
    out.append(bytes, size);
  } else {
    std::reverse_copy(bytes, bytes + size, std::back_inserter(out));
  }
}

}  // namespace

void encode(std::uint64_t number, Bytes& out) { encode_scalar(&number, sizeof number, out); }

// Both functions recurse as deep as the C++ type is nested, whatever the values.
// NOLINTBEGIN(misc-no-recursion)

void encode(const ValueType& type, const void* value, Bytes& out) {
  switch (type.kind) {
    case Kind::record:
      for (const Field& field : type.fields)
        encode(*field.type, static_cast<const std::byte*>(value) + field.offset, out);
      return;
    case Kind::string: {
      const std::string& text = *static_cast<const std::string*>(value);
      encode(text.size(), out);
      out += text;
      return;
    }
    case Kind::array:
    case Kind::list: {
      const Elements elements = type.kind == Kind::list ? type.elements_of(value) : Elements{value, type.count};
      if (type.kind == Kind::list) encode(elements.count, out);
      for (std::size_t i = 0; i < elements.count; ++i) {
        encode(*type.element, static_cast<const std::byte*>(elements.data) + i * type.element->size, out);
      }
      return;
    }
    default: return encode_scalar(value, type.size, out);
  }
}

bool append_pieces(const ValueType& type, std::size_t offset, std::vector<Piece>& pieces) {
  switch (type.kind) {
    case Kind::string:
    case Kind::list: return false;
    case Kind::record:
      return std::ranges::all_of(
          type.fields, [&](const Field& field) { return append_pieces(*field.type, offset + field.offset, pieces); });
    case Kind::array:
      for (std::size_t i = 0; i < type.count; ++i) {
        if (!append_pieces(*type.element, offset + i * type.element->size, pieces)) return false;
      }
      return true;
    default:
      if (!pieces.empty() && pieces.back().offset + pieces.back().size == offset) {
        pieces.back().size += type.size;
      } else {
        pieces.push_back({offset, type.size});
      }
      return little_endian;
  }
}

// NOLINTEND(misc-no-recursion)

}  // namespace tock::detail

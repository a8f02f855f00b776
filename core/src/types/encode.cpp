#include "encode.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <string>

namespace tock::detail {

namespace {

void encode_scalar(const void* value, std::size_t size, Bytes& out) {
  const auto* const bytes = static_cast<const char*>(value);
  if constexpr (little_endian) {
    out.append(bytes, size);
  } else {
    std::reverse_copy(bytes, bytes + size, std::back_inserter(out));
  }
}

}  // namespace

std::string_view name_of(Kind kind) noexcept {
  constexpr std::array<std::string_view, 17> names{"bool",   "i8",    "u8",   "i16",    "u16",  "i32",
                                                   "u32",    "i64",   "u64",  "f32",    "f64",  "entity",
                                                   "string", "array", "list", "record", "coded"};
  return names[static_cast<std::size_t>(kind)];
}

// These functions recurse as deep as the C++ type is nested, whatever the values.
// NOLINTBEGIN(misc-no-recursion)

std::optional<std::size_t> fixed_size(const ValueType& type) noexcept {
  if (type.kind == Kind::string || type.kind == Kind::list) return std::nullopt;
  if (type.kind == Kind::coded) return fixed_size(*type.element);
  if (type.kind == Kind::array) {
    const std::optional<std::size_t> each = fixed_size(*type.element);
    return each ? *each * type.count : each;
  }
  if (type.kind != Kind::record) return type.size;
  std::size_t sum = 0;
  for (const Field& field : type.fields) {
    const std::optional<std::size_t> size = fixed_size(*field.type);
    if (!size) return size;
    sum += *size;
  }
  return sum;
}

bool has_codec(const ValueType& type) noexcept {
  if (type.kind == Kind::coded || (type.element != nullptr && has_codec(*type.element))) return true;
  return std::ranges::any_of(type.fields, [](const Field& field) { return has_codec(*field.type); });
}

void encode_layout(const ValueType& type, Bytes& out) {
  if (type.kind == Kind::coded) return encode_layout(*type.element, out);
  put(out, static_cast<std::uint8_t>(type.kind));
  if (type.kind == Kind::array) put_varint(out, type.count);
  if (type.element != nullptr) encode_layout(*type.element, out);
  if (type.kind != Kind::record) return;
  put_varint(out, type.fields.size());
  for (const Field& field : type.fields) {
    put_text(out, field.name);
    encode_layout(*field.type, out);
  }
}

namespace {

std::string portable_name(const ValueType& type) {
  if (type.kind == Kind::record) return std::string{type.name};
  const std::string name{name_of(type.kind)};
  return type.element != nullptr ? name + '<' + portable_name(*type.element) + '>' : name;
}

}  // namespace

std::string portable_name(const ComponentType& local) {
  return local.name != local.identity.spelling || local.value == nullptr ? std::string{local.name}
                                                                         : portable_name(*local.value);
}

void encode(const ValueType& type, const void* value, Bytes& out) {
  switch (type.kind) {
    case Kind::record:
      for (const Field& field : type.fields)
        encode(*field.type, static_cast<const std::byte*>(value) + field.offset, out);
      return;
    case Kind::string: {
      const std::string& text = *static_cast<const std::string*>(value);
      put<std::uint64_t>(out, text.size());
      out += text;
      return;
    }
    case Kind::array:
    case Kind::list: {
      const Elements elements = type.kind == Kind::list ? type.elements_of(value) : Elements{value, type.count};
      if (type.kind == Kind::list) put<std::uint64_t>(out, elements.count);
      for (std::size_t i = 0; i < elements.count; ++i) {
        encode(*type.element, static_cast<const std::byte*>(elements.data) + i * type.element->size, out);
      }
      return;
    }
    case Kind::coded:
      return type.read_stored(value,
                              FunctionRef<void*>{[&](const void* stored) { encode(*type.element, stored, out); }});
    default: return encode_scalar(value, type.size, out);
  }
}

bool append_pieces(const ValueType& type, std::size_t offset, std::vector<Piece>& pieces) {
  switch (type.kind) {
    case Kind::string:
    case Kind::list:
    case Kind::coded: return false;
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

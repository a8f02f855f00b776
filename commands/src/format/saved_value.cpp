#include <tock/commands/saved_value.hpp>

#include "core_support.hpp"
#include "layout.hpp"

#include <array>
#include <bit>
#include <charconv>
#include <cmath>

namespace tock {

namespace {

bool holds(const SavedLayout* layout, Kind kind) noexcept { return layout != nullptr && layout->kind == kind; }

/// The shortest text that reads back as the same number.
template <class Float>
std::string float_json(Float number) {
  // Many parsers read "-0" as an integer, which has no sign.
  if (number == 0 && std::signbit(number)) return "-0.0";
  std::array<char, 32> digits{};
  const std::string text{digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr};
  return std::isfinite(number) ? text : '"' + text + '"';
}

}  // namespace

SavedValue SavedValue::operator[](std::string_view field) const {
  for (const SavedValue& each : holds(layout_, Kind::record) ? elements() : std::vector<SavedValue>{}) {
    if (each.layout_->name == field) return each;
  }
  return {};
}

std::vector<SavedValue> SavedValue::elements() const {
  if (layout_ == nullptr || layout_->parts.empty()) return {};
  detail::ByteReader reader{bytes_};
  const bool is_record = layout_->kind == Kind::record;
  std::vector<SavedValue> all(is_record ? layout_->parts.size() : detail::take_length(*layout_, reader));
  for (std::size_t i = 0; i < all.size(); ++i) {
    const SavedLayout& part = layout_->parts[is_record ? i : 0];
    all[i] = {part, detail::take_value(part, reader)};
  }
  return all;
}

std::int64_t SavedValue::integer() const noexcept {
  detail::ByteReader reader{bytes_};
  switch (layout_ != nullptr ? layout_->kind : Kind::record) {
    case Kind::boolean:
    case Kind::u8: return reader.get<std::uint8_t>();
    case Kind::u16: return reader.get<std::uint16_t>();
    case Kind::u32: return reader.get<std::uint32_t>();
    case Kind::i8: return std::int64_t{reader.get<std::uint8_t>() ^ 0x80} - 0x80;
    case Kind::i16: return static_cast<std::int16_t>(reader.get<std::uint16_t>());
    case Kind::i32: return static_cast<std::int32_t>(reader.get<std::uint32_t>());
    case Kind::i64:
    case Kind::u64: return static_cast<std::int64_t>(reader.get<std::uint64_t>());
    default: return 0;
  }
}

double SavedValue::number() const noexcept {
  detail::ByteReader reader{bytes_};
  if (holds(layout_, Kind::f32)) return std::bit_cast<float>(reader.get<std::uint32_t>());
  if (holds(layout_, Kind::f64)) return std::bit_cast<double>(reader.get<std::uint64_t>());
  return holds(layout_, Kind::u64) ? static_cast<double>(reader.get<std::uint64_t>()) : static_cast<double>(integer());
}

Entity SavedValue::entity() const noexcept {
  return holds(layout_, Kind::entity) ? Entity::from_bits(detail::ByteReader{bytes_}.get<std::uint64_t>()) : Entity{};
}

std::string_view SavedValue::text() const noexcept {
  detail::ByteReader reader{bytes_};
  return holds(layout_, Kind::string) ? reader.take(reader.get<std::uint64_t>()) : std::string_view{};
}

std::string SavedValue::json() const {  // NOLINT(misc-no-recursion): as deep as the layout.
  if (layout_ == nullptr) return "null";
  switch (layout_->kind) {
    case Kind::boolean: return integer() != 0 ? "true" : "false";
    case Kind::u64: return std::to_string(static_cast<std::uint64_t>(integer()));
    case Kind::f32: return float_json(static_cast<float>(number()));
    case Kind::f64: return float_json(number());
    case Kind::entity: return entity() ? '"' + to_string(entity()) + '"' : "null";
    case Kind::string: return detail::string_literal(text());
    case Kind::array:
    case Kind::list:
    case Kind::record: break;
    default: return std::to_string(integer());
  }
  const bool is_record = layout_->kind == Kind::record;
  std::string inner;
  for (const SavedValue& each : elements()) {
    if (!inner.empty()) inner += ',';
    if (is_record) inner += detail::string_literal(each.layout_->name) + ':';
    inner += each.json();
  }
  return is_record ? '{' + inner + '}' : '[' + inner + ']';
}

}  // namespace tock

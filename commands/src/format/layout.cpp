#include "layout.hpp"

#include "core_state.hpp"

#include <algorithm>
#include <array>

// Each function recurses as deep as a layout is nested, which `most_depth` bounds.
// NOLINTBEGIN(misc-no-recursion)
namespace tock::detail {

namespace {

constexpr std::size_t most_depth = 64;
/// With arrays multiplied out. Empty records take no bytes, so nothing else would bound them.
constexpr std::uint64_t most_leaves = std::uint64_t{1} << 24U;

/// Returns the number of its leaves.
std::uint64_t parse(ByteReader& reader, SavedLayout& layout, std::size_t depth) {
  constexpr std::array<std::size_t, 12> scalar_sizes{1, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8, 8};
  const auto kind = reader.get<std::uint8_t>();
  if (kind > static_cast<std::uint8_t>(Kind::record) || depth == most_depth || reader.failed()) return reader.fail(), 1;
  layout.kind = static_cast<Kind>(kind);
  std::uint64_t leaves = 0;
  if (kind < scalar_sizes.size()) {
    layout.size = scalar_sizes[kind];
  } else if (layout.kind == Kind::record) {
    layout.size = 0;
    for (std::size_t left = reader.count(2); left != 0 && leaves <= most_leaves && !reader.failed(); --left) {
      SavedLayout& field = layout.parts.emplace_back();
      field.name = reader.text();
      leaves += parse(reader, field, depth + 1);
      layout.size = layout.size && field.size ? std::optional{*layout.size + *field.size} : std::nullopt;
    }
  } else if (layout.kind == Kind::array) {
    layout.count = static_cast<std::size_t>(std::min(reader.varint(), most_leaves + 1));
    leaves = layout.count * parse(reader, layout.parts.emplace_back(), depth + 1);
    if (layout.parts[0].size) layout.size = layout.count * *layout.parts[0].size;
  } else if (layout.kind == Kind::list) {
    leaves = parse(reader, layout.parts.emplace_back(), depth + 1);
  }
  if (leaves > most_leaves) return reader.fail(), 1;
  return std::max<std::uint64_t>(leaves, 1);
}

}  // namespace

std::optional<SavedType> parse_type(std::string_view bytes) {
  ByteReader reader{bytes};
  const auto flags = reader.get<std::uint8_t>();
  SavedType type{(flags & sparse_flag) != 0, (flags & opaque_flag) != 0, std::string{reader.text()}, {}};
  parse(reader, type.layout, 0);
  if ((flags & rules_flag) != 0) {
    for (std::size_t left = reader.count(); left != 0; --left) type.required.emplace_back(reader.text());
    for (std::size_t left = reader.count(2); left != 0; --left)
      type.keepers.push_back({std::string{reader.text()}, std::string{reader.text()}});
  }
  return reader.finished() && flags < 2 * rules_flag ? std::optional{std::move(type)} : std::nullopt;
}

std::size_t take_length(const SavedLayout& layout, ByteReader& reader) noexcept {
  const std::uint64_t length = layout.kind == Kind::array ? layout.count : reader.get<std::uint64_t>();
  const std::size_t least_size = layout.parts[0].size.value_or(1);
  if (least_size == 0 && layout.kind == Kind::array) return layout.count;
  if (length > (least_size == 0 ? most_empty_elements : reader.rest().size() / least_size)) return reader.fail(), 0;
  return static_cast<std::size_t>(length);
}

std::string_view take_value(const SavedLayout& layout, ByteReader& reader) noexcept {
  if (layout.size) return reader.take(*layout.size);
  const std::string_view before = reader.rest();
  if (layout.kind == Kind::string) {
    reader.take(reader.get<std::uint64_t>());
  } else if (layout.kind == Kind::record) {
    for (const SavedLayout& field : layout.parts) take_value(field, reader);
  } else if (const std::size_t length = take_length(layout, reader); layout.parts[0].size) {
    reader.take(length * *layout.parts[0].size);
  } else {
    for (std::size_t i = 0; i < length && !reader.failed(); ++i) take_value(layout.parts[0], reader);
  }
  return {before.data(), before.size() - reader.rest().size()};
}

}  // namespace tock::detail

std::string tock::to_string(const SavedLayout& layout) {
  if (layout.kind == Kind::array) return to_string(layout.parts[0]) + '[' + std::to_string(layout.count) + ']';
  if (layout.kind == Kind::list) return "list<" + to_string(layout.parts[0]) + '>';
  if (layout.kind != Kind::record) return std::string{detail::name_of(layout.kind)};
  std::string text;
  for (const SavedLayout& field : layout.parts)
    text.append(text.empty() ? "" : ", ").append(field.name).append(": ").append(to_string(field));
  return '{' + text + '}';
}
// NOLINTEND(misc-no-recursion)

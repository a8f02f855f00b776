#pragma once

#include <tock/commands/saved_value.hpp>
#include <tock/core/value_type.hpp>

#include "core_support.hpp"

#include <optional>
#include <string>
#include <vector>

namespace tock::detail {

/// In one list. They take no bytes, so nothing else would bound them.
inline constexpr std::uint64_t most_empty_elements = 65'536;

/// How a file's values of one type are put together.
struct Layout {  // NOLINT(misc-no-recursion): a copy goes as deep as the layout.
  Kind kind = Kind::record;
  std::string name;                 ///< As a record's field.
  std::size_t count = 0;            ///< Of an array.
  std::vector<Layout> parts;        ///< A record's fields, or the one element of an array or a list.
  std::optional<std::size_t> size;  ///< Of every value, if they all have the same.
};

struct SavedType {
  bool sparse = false;
  bool opaque = false;
  std::string mirror;
  Layout layout;
};

[[nodiscard]] inline SavedValue saved_value(const Layout& layout, std::string_view bytes) noexcept {
  return Internals::make<SavedValue>(layout, bytes);
}

/// Requires a value that is not empty.
[[nodiscard]] inline const Layout& layout_of(SavedValue value) noexcept { return *Internals::of(value); }

/// Null if it is malformed or past the limits.
[[nodiscard]] std::optional<SavedType> parse_type(std::string_view bytes);

/// Reads the length of an array or a list. It cannot promise more than is there.
[[nodiscard]] std::size_t take_length(const Layout& layout, ByteReader& reader) noexcept;

/// Reads one whole value.
std::string_view take_value(const Layout& layout, ByteReader& reader) noexcept;

/// Such as `{x: f32, tags: list<string>}`.
[[nodiscard]] std::string to_string(const Layout& layout);

}  // namespace tock::detail

#pragma once

#include <tock/commands/saved_state.hpp>
#include <tock/core/value_type.hpp>

#include "core_state.hpp"
#include "core_support.hpp"

#include <optional>
#include <string>
#include <vector>

namespace tock::detail {

/// Whether a keeper of this kind is part of Tock, and so does nothing that a log does not tell.
[[nodiscard]] inline bool is_tocks_own(std::string_view keeper_kind) noexcept {
  return keeper_kind.starts_with("tock.");
}

/// Null if it is malformed or past the limits.
[[nodiscard]] std::optional<SavedType> parse_type(std::string_view bytes);

/// The layout that has this one's parts.
[[nodiscard]] inline const SavedLayout& resolved(const SavedLayout& layout) noexcept {
  return layout.repeats != nullptr ? *layout.repeats : layout;
}
const SavedLayout& resolved(const SavedLayout&& layout) = delete;

/// Reads which alternative a variant holds. Null, and the reader fails, if it is none of them.
[[nodiscard]] const SavedLayout* take_alternative(const SavedLayout& variant, ByteReader& reader) noexcept;

/// Reads the length of an array or a list. It cannot promise more than is there.
[[nodiscard]] std::size_t take_length(const SavedLayout& layout, ByteReader& reader) noexcept;

/// Reads one whole value. The reader fails if that nests more than `levels` deep.
std::string_view take_value(const SavedLayout& layout, ByteReader& reader, std::size_t levels = max_nesting) noexcept;

}  // namespace tock::detail

#pragma once

#include "contents.hpp"

// The limits of `docs/formats.md`. Writers check them as readers do, so that whatever is written can be read.
namespace tock::detail {

/// Of one state, and of one frame before it is compressed.
inline constexpr std::size_t most_bytes = std::size_t{1} << 31U;
/// Of the names in the keys of one list of parts or changes, with each list of owners counted once.
inline constexpr std::size_t most_name_bytes = std::size_t{1} << 29U;
inline constexpr std::size_t most_owners_in_key = 65'536;
inline constexpr std::size_t most_parts_in_entry = 65'536;
inline constexpr std::size_t most_names_in_frame = (std::size_t{1} << 20U) - 1;

/// What counts against `most_bytes`.
[[nodiscard]] std::size_t size_of(const PartKey& key, const Rows& rows) noexcept;
[[nodiscard]] std::size_t size_of(const Image& image) noexcept;

/// `limit_exceeded` if the ids lie so far apart that they would take far more memory than their bytes in the file.
[[nodiscard]] Result<void> check_spread(const Contents& contents);

/// `limit_exceeded` if a reader would refuse this state, for a reason that `Contents::of` does not check.
[[nodiscard]] Result<void> check_readable(const Contents& contents);

}  // namespace tock::detail

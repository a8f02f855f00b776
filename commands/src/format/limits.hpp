#pragma once

#include "contents.hpp"

// The limits of `docs/formats.md`. Writers check them as readers do, so that whatever is written can be read.
namespace tock::detail {

inline constexpr std::size_t most_owners_in_key = 65'536;
inline constexpr std::size_t most_parts_in_entry = 65'536;
inline constexpr std::size_t most_names_in_frame = (std::size_t{1} << 20U) - 1;

/// `limit_exceeded` if the ids lie so far apart that they would take far more memory than their bytes in the file.
[[nodiscard]] Result<void> check_spread(const Contents& contents);

/// `limit_exceeded` if a reader would refuse this state, for a reason that `Contents::of` does not check.
[[nodiscard]] Result<void> check_readable(const Contents& contents);

}  // namespace tock::detail

#pragma once

#include "core_state.hpp"

#include <string_view>

namespace tock::detail {

/// Applies how format 1 says one image differs from the one before it. False if that is malformed or past the limits.
/// The image then has no meaning.
[[nodiscard]] bool apply_version1_changes(std::string_view changes, Image& image);

}  // namespace tock::detail

#pragma once

#include "core_state.hpp"

#include <cstddef>
#include <string_view>

// How one image differs from the one before it. A key frame is the difference from an empty image.
namespace tock::detail {

/// Of one state, and of one frame before it is compressed.
inline constexpr std::size_t most_bytes = std::size_t{1} << 31U;

/// Appends the difference. `before` is left with no meaning, and `after` as it was.
void encode_delta(Image& before, Image& after, Bytes& out);

/// False if it is malformed or past the limits. The image then has no meaning.
[[nodiscard]] bool apply_delta(std::string_view delta, Image& image);

/// What counts against `most_bytes`.
[[nodiscard]] std::size_t size_of(const Image& image) noexcept;

}  // namespace tock::detail

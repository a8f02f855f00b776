#pragma once

#include <tock/core/entity.hpp>

#include <cstdint>
#include <span>
#include <string_view>

namespace tock {

// The hash behind `World::checksum`, for keepers: 64-bit XXH3, the same on every platform. Safe on any thread.

[[nodiscard]] std::uint64_t stable_hash(std::string_view text, std::uint64_t seed = 0) noexcept;

/// Hashes the ids as little-endian 64-bit numbers.
[[nodiscard]] std::uint64_t stable_hash(std::span<const Entity> entities, std::uint64_t seed = 0);

}  // namespace tock

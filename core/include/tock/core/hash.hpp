#pragma once

#include <tock/core/entity.hpp>
#include <tock/core/value_type.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace tock {

/// The hash behind `World::checksum`, for keepers: 64-bit XXH3, the same on every platform. Safe on any thread.
[[nodiscard]] std::uint64_t stable_hash(std::string_view text, std::uint64_t seed = 0) noexcept;

/// Hashes the ids as little-endian 64-bit numbers.
[[nodiscard]] std::uint64_t stable_hash(std::span<const Entity> entities, std::uint64_t seed = 0);

/// The bytes by which the checksum knows a value: its fields in order, without padding. See `docs/determinism.md`.
[[nodiscard]] std::string stable_bytes(const ValueType& type, const void* value);

}  // namespace tock

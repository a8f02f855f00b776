#pragma once

#include <tock/core/entity.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

// The terms of the checksum, which a world and a log work out alike. `docs/determinism.md` defines them.
namespace tock::detail {

/// A stretch of each row's encoding, and where it is.
struct RowPiece {
  const void* first;
  std::size_t stride;
  std::size_t size;
};

/// The sum of the hashes of `count` rows, each made of these pieces.
[[nodiscard]] std::uint64_t sum_of_rows(std::span<const RowPiece> pieces, std::size_t count, std::uint64_t seed);

/// The same for rows that lie one after the other. Each row's kind picks its seed.
[[nodiscard]] std::uint64_t sum_of_uneven_rows(const char* bytes, std::span<const std::size_t> ends,
                                               std::span<const std::uint32_t> kinds,
                                               std::span<const std::uint64_t> seeds) noexcept;

[[nodiscard]] std::uint64_t clock_term(std::uint64_t tick, std::uint64_t seed);
[[nodiscard]] std::uint64_t resource_term(std::string_view name, std::string_view value) noexcept;
/// Zero if the keeper saved nothing.
[[nodiscard]] std::uint64_t keeper_term(std::string_view component, std::string_view saved) noexcept;

}  // namespace tock::detail

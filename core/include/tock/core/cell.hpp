#pragma once

#include <tock/core/entity.hpp>

#include <concepts>
#include <cstdint>

namespace tock {

/// A small number that a living entity holds until it dies. See `Cells`.
enum class Cell : std::uint32_t { none = 0 };

/// An entity, or its cell where that is known, which is quicker.
template <class T>
concept EntityOrCell = std::same_as<T, Entity> || std::same_as<T, Cell>;

/// See `mark_writes`.
enum class WriteMark : std::uint8_t { clean, written };

}  // namespace tock

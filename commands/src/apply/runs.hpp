#pragma once

#include <tock/commands/detail/tape.hpp>

#include "primitives/batch.hpp"

#include <cstdint>

namespace tock::detail {

inline std::byte* aligned(void* address, std::size_t alignment) noexcept {
  const auto number = reinterpret_cast<std::uintptr_t>(address);
  return static_cast<std::byte*>(address) + (align_up(number, alignment) - number);
}

inline std::byte* payloads_of(Run& run) noexcept { return aligned(&run + 1, run.shape->alignment); }

/// The commands of a run that was taken off its list.
inline Batch batch_of(Run& run) noexcept { return Batch{*run.shape, payloads_of(run), run.count}; }

}  // namespace tock::detail

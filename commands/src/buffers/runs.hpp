// The buffers folder records commands, and holds their memory and their ids. It uses only core.
#pragma once

#include <tock/commands/detail/tape.hpp>

#include "core_apply.hpp"

#include <cstdint>

namespace tock::detail {

inline std::byte* aligned(void* address, std::size_t alignment) noexcept {
  const auto number = reinterpret_cast<std::uintptr_t>(address);
  return static_cast<std::byte*>(address) + (align_up(number, alignment) - number);
}

inline std::byte* payloads_of(Run& run) noexcept { return aligned(&run + 1, run.shape->alignment); }

inline const std::byte* payloads_of(const Run& run) noexcept { return payloads_of(const_cast<Run&>(run)); }

/// The commands of a run that was taken off its list.
inline Batch batch_of(Run& run) noexcept { return Batch{*run.shape, payloads_of(run), run.count}; }

/// Whether one machine may have recorded these runs and another not: there are commands, and all of them are local.
/// With `if_empty`, so may conditional groups without any command.
inline bool is_local(const RunList& runs, bool if_empty = false) noexcept {
  bool result = if_empty;
  for (const Run* run = runs.first(); run != nullptr; run = run->next) {
    if (run->shape->verb >= Verb::open_group) continue;
    if (!run->shape->local) return false;
    result = true;
  }
  return result;
}

}  // namespace tock::detail

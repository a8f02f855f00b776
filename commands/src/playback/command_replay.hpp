#pragma once

#include "core_engine.hpp"
#include "format/log_reader.hpp"

namespace tock::detail {

/// Brings a world to the state that the reader stands on. If it `has_previous_state`, and commands led from there, they
/// are applied again. Otherwise the state is loaded.
[[nodiscard]] Result<void> replay_commands(World& world, const LogReader& log, bool has_previous_state);

}  // namespace tock::detail

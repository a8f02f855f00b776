#pragma once

#include "core_engine.hpp"
#include "format/contents.hpp"

#include <string_view>

namespace tock::detail {

/// Makes the inputs among a tick's entries take effect again, with their hooks. Returns whether any was for the game.
[[nodiscard]] Result<bool> replay_inputs(Engine& engine, std::string_view entries, const Contents& types);

}  // namespace tock::detail

#pragma once

#include <tock/commands/playback.hpp>

namespace tock {

/// Defines the types in a file that the world does not know, with their relations and requirements. So a tool can call
/// `Playback::replay_into` without the game's code. A log may gain types with any state. Call it on the thread that
/// drives the world, between ticks.
///
/// A type that this defines is not the C++ type of that name. So first declare each type that your code uses, such as
/// `ChildOf` or `Name`.
///
/// Fails with `incompatible_file` if a mirror does not belong to a `Relation`.
[[nodiscard]] Result<void> define_types(World& world, const SavedTypes& types);

}  // namespace tock

// The save folder saves worlds, and loads them with any migrations. It may use format and external.
#pragma once

#include "core_state.hpp"
#include "type_map.hpp"

namespace tock::detail {

/// Whether a world that knows no system may load a state that has some.
enum class Systems : std::uint8_t { needed, optional };

/// `damaged_file` if no world could have this clock.
[[nodiscard]] Result<void> check_clock(const Contents::Clock& clock);

/// Turns a file's state into one of this world, and installs it.
[[nodiscard]] Result<LoadReport> load_contents(World& world, const Contents& contents, const MigrationRules& rules,
                                               Systems systems = Systems::needed);

/// What the steps of a load share. They leave the world as it is, but for queues and change logs that are empty.
struct Loading {
  Engine& engine;
  const Contents& contents;
  const MigrationRules& rules;
  const TypeMap& types;
  LeftOut& left_out;
  State& state;
  Systems systems;
};

/// Events, and the state of the systems that the world knows. It sets the clock.
[[nodiscard]] Result<void> load_systems(const Loading& loading);

/// The directory, the tables and the sparse storages. The clock must be set.
[[nodiscard]] Result<void> load_entities(const Loading& loading);

/// Replaces a list's values with those of a part.
[[nodiscard]] Result<void> load_values(const Decoder& decoder, const Rows& rows, ValueList& values);

}  // namespace tock::detail

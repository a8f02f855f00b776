#pragma once

#include "../scenario.hpp"

#include <string>
#include <vector>

namespace bench::mixed {

/// The chances of each action in one tick, in percent.
struct ActionRates {
  u32 active;         ///< That an actor does anything. The other rates are for those that do.
  u32 own_toggle;     ///< For each of its own toggled components.
  u32 target_toggle;  ///< For each of its target's.
  u32 respawn;        ///< That it destroys the entity that it last spawned, and spawns another.
};

/// All that a seed decides. Types are indexes into the lists of `seeded_types.hpp`.
struct SeededPlan {
  [[nodiscard]] static SeededPlan draw(u32 seed);
  /// One line, for the reader of a result.
  [[nodiscard]] std::string describe() const;

  u32 actors = 0;
  std::vector<std::vector<u32>> bodies;  ///< The body types of each kind of actor.
  // These two share no type, so that no result depends on the order of commands.
  std::vector<u32> own_toggles;
  std::vector<u32> target_toggles;
  std::vector<u32> bundles;
  ActionRates rates{};
  // The chances in percent that a spawn is followed by an insert, by a child, and by a component with a despawn hook.
  u32 insert_rate = 0;
  u32 child_rate = 0;
  u32 hook_rate = 0;
  bool is_interleaved = false;  ///< One system records everything, or else each action has its own.
};

}  // namespace bench::mixed

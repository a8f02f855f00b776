#pragma once

#include "dice.hpp"
#include "scenario.hpp"

#include <cstdint>
#include <vector>

namespace tock::stress {

/// The same for a seed on every platform.
[[nodiscard]] Scenario generate(std::uint64_t seed);

/// What one scenario draws its commands from. Each leaves most types and verbs out, so that the rest collide often.
struct Palette {
  /// Without its entity and its targets.
  [[nodiscard]] Command command(Verb verb, TypeSet types, const Scenario& scenario, Dice& dice) const;

  std::vector<TypeSet> bundles;
  std::vector<Type> relations;
  std::vector<Verb> verbs;
  std::uint32_t erased_in_eight = 0;
};

/// Fills in the ticks of a scenario that has everything else.
void add_workload(Scenario& scenario, const Palette& palette, Dice& dice);

}  // namespace tock::stress

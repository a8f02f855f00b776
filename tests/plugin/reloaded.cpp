// Built twice, as two versions of one library whose commands have their shapes at the same addresses.
#include "shared.hpp"

extern "C" [[gnu::visibility("default")]] void cast(tock::World& world, tock::Entity victim) {
  using Effect = std::conditional_t<TOCK_TEST_BUILD == 1, shared::Burning, shared::Chilled>;
  world.insert(victim, Effect{TOCK_TEST_BUILD}).value();
}

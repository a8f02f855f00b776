#include "../workloads/seven_systems.hpp"
#include "world.hpp"

namespace bench::mixed {

template struct Factory<SevenSystems<TockWorld>>;

}  // namespace bench::mixed

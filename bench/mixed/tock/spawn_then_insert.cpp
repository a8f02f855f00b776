#include "../workloads/spawn_then_insert.hpp"
#include "world.hpp"

namespace bench::mixed {

template struct Factory<SpawnThenInsert<TockWorld>>;

}  // namespace bench::mixed

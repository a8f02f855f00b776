#include "../workloads/seeded.hpp"
#include "world.hpp"

namespace bench::mixed {

template struct Factory<Seeded<TockWorld>>;

}  // namespace bench::mixed

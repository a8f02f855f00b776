#include "../workloads/seeded.hpp"
#include "world.hpp"

namespace bench::mixed {

template struct Factory<Seeded<EnttWorld>>;

}  // namespace bench::mixed

#include "../workloads/statuses.hpp"
#include "world.hpp"

namespace bench::mixed {

template struct Factory<Statuses<TockWorld>>;

}  // namespace bench::mixed

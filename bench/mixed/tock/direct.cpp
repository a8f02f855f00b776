#include "../workloads/direct.hpp"
#include "world.hpp"

namespace bench::mixed {

template struct Factory<Direct<TockWorld>>;

}  // namespace bench::mixed

#include "../workloads/heavy.hpp"
#include "world.hpp"

namespace bench::mixed {

template struct Factory<Heavy<TockWorld>>;

}  // namespace bench::mixed

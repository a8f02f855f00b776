#include "../workloads/five_kinds.hpp"
#include "world.hpp"

namespace bench::mixed {

template struct Factory<FiveKinds<TockWorld>>;

}  // namespace bench::mixed

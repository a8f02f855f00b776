#include "../workloads/small_tables.hpp"
#include "world.hpp"

namespace bench::mixed {

template struct Factory<SmallTables<TockWorld>>;

}  // namespace bench::mixed

#include "../workloads/direct.hpp"
#include "../workloads/inboxes.hpp"
#include "../workloads/seven_systems.hpp"
#include "../workloads/small_tables.hpp"
#include "world.hpp"

namespace bench::mixed {

template struct Factory<Direct<EnttWorld>>;
template struct Factory<SevenSystems<EnttWorld>>;
template struct Factory<SmallTables<EnttWorld>>;
template struct Factory<Inboxes<EnttWorld>>;

}  // namespace bench::mixed

#include "../workloads/direct.hpp"
#include "../workloads/inboxes.hpp"
#include "../workloads/seven_systems.hpp"
#include "../workloads/small_tables.hpp"
#include "world.hpp"

namespace bench::mixed {

template struct Factory<Direct<FlecsWorld<FlecsVectors>>>;
template struct Factory<SevenSystems<FlecsWorld<FlecsVectors>>>;
template struct Factory<SmallTables<FlecsWorld<FlecsVectors>>>;
template struct Factory<Inboxes<FlecsWorld<FlecsVectors>>>;

}  // namespace bench::mixed

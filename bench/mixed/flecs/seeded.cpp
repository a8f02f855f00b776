#include "../workloads/seeded.hpp"
#include "world.hpp"

namespace bench::mixed {

template struct Factory<Seeded<FlecsWorld<FlecsVectors>>>;
template struct Factory<Seeded<FlecsWorld<FlecsQueue>>>;

}  // namespace bench::mixed

#include "../workloads/five_kinds.hpp"
#include "../workloads/heavy.hpp"
#include "../workloads/hook_records.hpp"
#include "../workloads/spawn_then_insert.hpp"
#include "../workloads/statuses.hpp"
#include "world.hpp"

namespace bench::mixed {

template struct Factory<SpawnThenInsert<FlecsWorld<FlecsVectors>>>;
template struct Factory<SpawnThenInsert<FlecsWorld<FlecsQueue>>>;
template struct Factory<FiveKinds<FlecsWorld<FlecsVectors>>>;
template struct Factory<FiveKinds<FlecsWorld<FlecsQueue>>>;
template struct Factory<HookRecords<FlecsWorld<FlecsVectors>>>;
template struct Factory<HookRecords<FlecsWorld<FlecsQueue>>>;
template struct Factory<Statuses<FlecsWorld<FlecsVectors>>>;
template struct Factory<Statuses<FlecsWorld<FlecsQueue>>>;
template struct Factory<Heavy<FlecsWorld<FlecsVectors>>>;
template struct Factory<Heavy<FlecsWorld<FlecsQueue>>>;

}  // namespace bench::mixed

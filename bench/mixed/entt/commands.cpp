#include "../workloads/five_kinds.hpp"
#include "../workloads/heavy.hpp"
#include "../workloads/hook_records.hpp"
#include "../workloads/spawn_then_insert.hpp"
#include "../workloads/statuses.hpp"
#include "world.hpp"

namespace bench::mixed {

template struct Factory<SpawnThenInsert<EnttWorld>>;
template struct Factory<FiveKinds<EnttWorld>>;
template struct Factory<HookRecords<EnttWorld>>;
template struct Factory<Statuses<EnttWorld>>;
template struct Factory<Heavy<EnttWorld>>;

}  // namespace bench::mixed

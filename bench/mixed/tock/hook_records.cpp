#include "../workloads/hook_records.hpp"
#include "world.hpp"

namespace bench::mixed {

template struct Factory<HookRecords<TockWorld>>;

}  // namespace bench::mixed

#include "../workloads/rollback.hpp"
#include "world.hpp"

namespace bench::mixed {

template <>
class SavedState<TockWorld> {
 public:
  static void add_scenery(TockWorld& world, u32 count) {
    for (u32 i = 0; i < count; ++i) world.make(Part<1>{i, {}}, Part<2>{i, {}}, Part<3>{i, {}});
  }

  void save(TockWorld& from) { from.world.snapshot(snapshot_).value(); }
  void restore(TockWorld& to) const { to.world.restore(snapshot_).value(); }

 private:
  tock::Snapshot snapshot_;
};

template struct Factory<Rollback<TockWorld>>;

}  // namespace bench::mixed

#include "../workloads/inboxes.hpp"
#include "world.hpp"

namespace bench::mixed {

template <>
class Inboxes<TockWorld> final : public InboxesBase<TockWorld> {
 public:
  explicit Inboxes(const Setup& setup) : InboxesBase{setup} {
    world_.schedule.each("attack", [](const Handle& target, tock::EventWriter<Hit> hits) {
      hits.send_to(TockWorld::from_bits(target.bits), Hit{3});
    });
    world_.schedule.each("suffer", [](Flag& wound, tock::Inbox<Hit> hits) {
      for (const Hit& hit : hits) wound.value += hit.damage;
    });
  }
};

template struct Factory<Inboxes<TockWorld>>;

}  // namespace bench::mixed

#include "seeded_plan.hpp"

#include "../hash.hpp"
#include "seeded_types.hpp"

#include <numeric>
#include <sstream>
#include <utility>

namespace bench::mixed {
namespace {

/// The standard distributions differ between standard libraries, and a seed must mean one workload everywhere.
class Dice {
 public:
  explicit Dice(u32 seed) : seed_{seed} {}

  /// An integer in `[least, most]`.
  u32 between(u32 least, u32 most) { return least + hash(seed_, rolls_++) % (most - least + 1); }

  /// A percentage. One in three is zero, so that some mixes lack the action.
  u32 optional_rate() { return between(0, 2) == 0 ? 0 : between(10, 70); }

  /// From `least` to `most` distinct integers in `[0, bound)`.
  std::vector<u32> distinct(u32 least, u32 most, u32 bound) {
    std::vector<u32> values(bound);
    std::iota(values.begin(), values.end(), 0);
    const u32 count = between(least, most);
    for (u32 i = 0; i < count; ++i) std::swap(values[i], values[between(i, bound - 1)]);
    values.resize(count);
    return values;
  }

 private:
  u32 seed_;
  u32 rolls_ = 0;
};

}  // namespace

SeededPlan SeededPlan::draw(u32 seed) {
  Dice dice{seed};
  SeededPlan plan;
  plan.actors = 1000 * dice.between(10, 100);
  plan.bodies.resize(dice.between(1, 8));
  for (std::vector<u32>& body : plan.bodies) body = dice.distinct(1, 8, body_types);

  const std::vector<u32> toggles = dice.distinct(2, 7, toggled_types);
  const auto split = toggles.begin() + dice.between(1, u32(toggles.size()) - 1);
  plan.own_toggles.assign(toggles.begin(), split);
  plan.target_toggles.assign(split, toggles.end());
  plan.bundles = dice.distinct(1, 5, bundle_types);

  plan.rates.active = dice.between(5, 50);
  plan.rates.own_toggle = dice.between(5, 50);
  plan.rates.target_toggle = dice.optional_rate();
  plan.rates.respawn = dice.between(5, 70);
  plan.insert_rate = dice.optional_rate();
  plan.child_rate = dice.optional_rate();
  plan.hook_rate = dice.optional_rate();
  plan.is_interleaved = dice.between(0, 3) != 0;
  return plan;
}

std::string SeededPlan::describe() const {
  std::ostringstream text;
  text << actors << " actors with bodies of";
  for (const std::vector<u32>& body : bodies) {
    int bytes = 0;
    for (const u32 type : body) bytes += body_bytes[type];
    text << ' ' << bytes;
  }
  text << " bytes, " << rates.active << "% active, " << (is_interleaved ? "interleaved" : "apart")
       << ". Toggles: " << own_toggles.size() << " own at " << rates.own_toggle << "%, " << target_toggles.size()
       << " of a target at " << rates.target_toggle << "%. Respawns: " << rates.respawn << "% from " << bundles.size()
       << " bundles, " << insert_rate << "% with an insert, " << child_rate << "% with a child, " << hook_rate
       << "% with a hook.";
  return text.str();
}

}  // namespace bench::mixed

#pragma once

#include "common.hpp"

#include <utility>
#include <vector>

namespace bench::mixed {

inline constexpr int status_count = 5;
/// `Part<3>` to `Part<23>` belong to the seven kinds of entity, and the statuses come next.
template <int Index>
using Status = Part<24 + Index>;

/// A world of 30 types: four on every entity, seven kinds with three each, and five statuses. That makes 224 tables.
template <class World>
struct ManyTables {
  /// The types of the kinds and the statuses, as offsets from `Part<3>`.
  using OptionalParts = std::make_integer_sequence<int, 26>;

  ManyTables() { use_types(OptionalParts{}); }

  /// Makes an entity for each target. The mask in the key of entity `i` lists the statuses of entity `targets[i]`.
  void populate(const std::vector<u32>& targets) {
    for (u32 i = 0; i < targets.size(); ++i) {
      with_constant<7>(hash(i, 1) % 7, [&](auto kind) {
        constexpr int first = 3 + 3 * kind();
        ids.push_back(world.make(Key{i, first_statuses(targets[i])}, GroupPos{float(i), 0}, GroupVel{1, 2},
                                 Part<0>{i, {}}, Part<first>{i, {}}, Part<first + 1>{i, {}}, Part<first + 2>{i, {}}));
      });
      for (u32 status = 0; status < status_count; ++status) {
        if ((first_statuses(i) >> status & 1) == 0) continue;
        with_constant<status_count>(status, [&](auto index) { world.insert(ids[i], Status<index()>{i, {}}); });
      }
    }
  }

  u64 digest() {
    u64 sum = digest_of<GroupPos>(world) + digest_of<Part<3>>(world) + digest_of<Part<23>>(world);
    for (u32 status = 0; status < status_count; ++status) {
      with_constant<status_count>(status,
                                  [&](auto index) { sum += (status + 2) * digest_by_key<Status<index()>>(world); });
    }
    return sum;
  }

  World world;
  std::vector<typename World::Entity> ids;

 private:
  static u32 first_statuses(u32 entity) { return hash(entity, 2) % (1U << status_count); }

  template <int... Offset>
  void use_types(std::integer_sequence<int, Offset...> /*offsets*/) {
    world.template use<Key, GroupPos, GroupVel, Part<0>, Part<3 + Offset>...>();
  }
};

}  // namespace bench::mixed

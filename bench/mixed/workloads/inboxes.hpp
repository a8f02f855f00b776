#pragma once

#include "common.hpp"

#include <utility>
#include <vector>

namespace bench::mixed {

/// `Setup::count` attackers each send a hit to one of 100,000 entities.
template <class World>
class InboxesBase : public Scenario {
 public:
  void run() override { world_.tick(); }
  u64 digest() override { return digest_of<Flag>(world_); }

 protected:
  explicit InboxesBase(const Setup& setup) {
    items = setup.count;
    world_.template use<Flag, Handle>();
    std::vector<typename World::Entity> ids(population);
    for (u32 i = 0; i < population; ++i) ids[i] = world_.make(Flag{i});
    for (u32 i = 0; i < setup.count; ++i) world_.make(Handle{World::to_bits(ids[hash(i, 5) % population])});
  }

  World world_;
};

/// The peers have no addressed events, so they keep a vector of targets and hits. Tock specialises this class.
template <class World>
class Inboxes final : public InboxesBase<World> {
 public:
  explicit Inboxes(const Setup& setup) : InboxesBase<World>{setup} {
    this->world_.template add_system<const Handle>(
        [this](const Handle& target) { hits_.emplace_back(World::from_bits(target.bits), Hit{3}); });
    this->world_.add_step([this] {
      const auto wounds = this->world_.template lookup<Flag>();
      for (const auto& [target, hit] : hits_) {
        if (Flag* wound = wounds.find(target)) wound->value += hit.damage;
      }
      hits_.clear();
    });
  }

 private:
  std::vector<std::pair<typename World::Entity, Hit>> hits_;
};

}  // namespace bench::mixed

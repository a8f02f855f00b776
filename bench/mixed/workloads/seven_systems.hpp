#pragma once

#include "common.hpp"

#include <algorithm>
#include <vector>

namespace bench::mixed {

/// Seven systems over unlike entities, without commands. abeimler/ecs_benchmark times this kind of work too.
template <class World>
class SevenSystems final : public Scenario {
 public:
  explicit SevenSystems(const Setup& /*setup*/) {
    items = population;
    world_.template use<GroupPos, GroupVel, Data, Health, Damage, Player, Sprite>();
    add_movement();
    add_combat();
    add_drawing();
    populate();
  }

  void run() override { world_.tick(); }

  u64 digest() override {
    u64 sum = digest_of<GroupPos>(world_);
    for (u32 i = 0; i < frame_.size(); ++i) sum += u64{frame_[i]} * i;
    return sum;
  }

 private:
  static constexpr int spawned = 0, alive = 1, dead = 2;
  static constexpr int frame_side = 256;

  void add_movement() {
    world_.template add_group_system<GroupPos, const GroupVel>([](GroupPos& at, const GroupVel& speed) {
      at.x += speed.x * 0.25F;
      at.y += speed.y * 0.25F;
    });
    world_.template add_system<Data>([](Data& data) {
      data.count = (data.count + 1) % 1'000'000;
      data.clock += 1e-4;
      data.flip = !data.flip;
      data.random = hash(data.random);
    });
    world_.template add_system<const GroupPos, GroupVel, Data>([](const GroupPos& at, GroupVel& speed, Data& data) {
      if (data.count % 10 != 0) return;
      data.random = hash(data.random, 1);
      float& steered = at.x > at.y ? speed.x : speed.y;
      steered = float(data.random % 16) - 8;
    });
  }

  void add_combat() {
    world_.template add_system<Health>([](Health& health) {
      if (health.points <= 0 && health.state != dead) {
        health.points = 0;
        health.state = dead;
      } else if (health.state == dead) {
        health.points = health.most;
        health.state = spawned;
      } else {
        health.state = alive;
      }
    });
    world_.template add_group_system<Health, const Damage>([](Health& health, const Damage& damage) {
      if (health.points > 0 && damage.attack > damage.armour)
        health.points = std::max(0, health.points - damage.attack + damage.armour);
    });
  }

  void add_drawing() {
    world_.template add_system<Sprite, const Player, const Health>(
        [](Sprite& sprite, const Player& player, const Health& health) {
          sprite.glyph = health.state == alive ? "@kh"[player.kind] : "_ |"[health.state];
        });
    world_.template add_system<const GroupPos, const Sprite>(
        [pixels = frame_.data()](const GroupPos& at, const Sprite& sprite) {
          constexpr int mask = frame_side - 1;
          pixels[(int(at.y) & mask) * frame_side + (int(at.x) & mask)] += u32(sprite.glyph);
        });
  }

  void populate() {
    for (u32 i = 0; i < population; ++i) {
      const auto entity = world_.make(GroupPos{float(i % 251), float(i % 241)});
      if (i % 7 != 0) world_.insert(entity, GroupVel{1, 1});
      if (i % 5 != 0) world_.insert(entity, Data{0, i, 0, false});
      if (i % 2 != 0) continue;
      world_.insert(entity, Health{10, 10 + int(i % 7), spawned});
      world_.insert(entity, Damage{int(hash(i) % 8), 3});
      world_.insert(entity, Player{i % 3});
      world_.insert(entity, Sprite{' '});
    }
  }

  World world_;
  std::vector<u32> frame_ = std::vector<u32>(frame_side * frame_side);
};

}  // namespace bench::mixed

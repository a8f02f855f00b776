#pragma once

#include <tock/tock.hpp>

#include <cstdint>

// Fleets own ships, and ships own turrets and cargo, all through tock::ChildOf.
namespace battle {

struct Fleet {};
TOCK_COMPONENT(Fleet);

/// From a fleet to the one it fights.
struct Fights {
  tock::Entity target;
  static constexpr tock::Relation relation{.mirror = "FoughtBy", .one_to_one = true};
};
TOCK_COMPONENT(Fights, target);

struct Ship {
  std::int32_t hull = 100;
};
TOCK_COMPONENT(Ship, hull);

struct Turret {
  std::int32_t first_shot;  ///< Staggers the turrets' reloads.
};
TOCK_COMPONENT(Turret, first_shot);

struct Cargo {
  std::int32_t worth;
};
TOCK_COMPONENT(Cargo, worth);

struct Missile {
  tock::Entity shooter;  ///< A plain id and no relation, so it may be dead by the time of the hit.
  std::int32_t damage;
};
TOCK_COMPONENT(Missile, shooter, damage);

/// From a missile to a ship. It is not linked: when the ship dies, the missile loses its aim and flies on.
struct AimsAt {
  tock::Entity target;
  static constexpr tock::Relation relation{.mirror = "AimedAtBy"};
};
TOCK_COMPONENT(AimsAt, target);

/// An event, addressed to the ship that a missile reached.
struct Hit {
  tock::Entity shooter;
  std::int32_t damage;
};
TOCK_COMPONENT(Hit, shooter, damage);

/// An input: the player has every ship shelled that is near a point.
struct Barrage {
  float x;
  float y;
  float radius;
};
TOCK_COMPONENT(Barrage, x, y, radius);

struct Debris {};
TOCK_COMPONENT(Debris);

/// Per tick, in the plane of the battle.
struct Velocity {
  float x;
  float y;
};
TOCK_COMPONENT(Velocity, x, y);

struct Lifetime {
  std::int32_t ticks;
};
TOCK_COMPONENT(Lifetime, ticks);

// Resources.

struct Rules {
  std::uint32_t population;
};
TOCK_COMPONENT(Rules, population);

/// The worth of all cargo, when it was last counted.
struct Loot {
  std::int64_t worth = 0;
  void merge(const Loot& share) { worth += share.worth; }
};
TOCK_COMPONENT(Loot, worth);

}  // namespace battle

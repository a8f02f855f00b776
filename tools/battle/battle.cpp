#include "battle.hpp"

#include "components.hpp"
#include "dice.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace battle {

namespace {

using tock::ChildOf;
using tock::Commands;
using tock::Entity;
using tock::GlobalTransform;
using tock::Transform;
using tock::World;

constexpr std::size_t turrets_per_ship = 3;
constexpr std::size_t entities_per_ship = 1 + turrets_per_ship + 1;
constexpr std::size_t ships_per_fleet = 8;
/// With its share of the missiles and debris.
constexpr std::size_t entities_per_fleet = 48;

constexpr float patrol_reach = 20;
constexpr float fleet_distance = 60;
constexpr float missile_speed = 8;
constexpr std::uint32_t reload_ticks = 40;

/// Fleets fight in pairs.
std::size_t fleet_count(std::size_t population) {
  return 2 * std::max<std::size_t>(1, population / (2 * entities_per_fleet));
}

void launch_ship(Entity fleet, Dice& dice, Commands& commands) {
  // Each roll has a statement or a braced list to itself, since C++ leaves the order of arguments open.
  const Transform start{.translation = {dice.within(patrol_reach), dice.within(patrol_reach)}};
  const Velocity velocity{dice.within(1), dice.within(1)};
  const Entity ship = commands.spawn(Ship{}, start, velocity, ChildOf{fleet});
  for (std::size_t mount = 0; mount < turrets_per_ship; ++mount) {
    const Transform offset{.translation = {static_cast<float>(mount) - 1, 0}};
    commands.spawn(Turret{dice.below(reload_ticks)}, offset, ChildOf{ship});
  }
  commands.spawn(Cargo{1 + dice.below(100)}, ChildOf{ship});
}

// Systems.

void patrol(const Transform& at, Velocity& velocity, tock::With<Ship> /*ships*/) {
  if (std::abs(at.translation.x) > patrol_reach) velocity.x = -std::copysign(velocity.x, at.translation.x);
  if (std::abs(at.translation.y) > patrol_reach) velocity.y = -std::copysign(velocity.y, at.translation.y);
}

void home_in(Entity self, const Missile& missile, const AimsAt& aim, const Transform& at, Velocity& velocity,
             tock::Lookup<const GlobalTransform> places, Commands& commands) {
  // A relation never names a dead entity, and every ship has a place.
  const tock::Vec3 goal = places.find(aim.target)->translation();
  const float dx = goal.x - at.translation.x;
  const float dy = goal.y - at.translation.y;
  const float distance = std::sqrt(dx * dx + dy * dy);
  if (distance > missile_speed) {
    velocity = {dx / distance * missile_speed, dy / distance * missile_speed};
    return;
  }
  // Rejected with stale_entity if an earlier hit of this tick destroys the ship.
  commands.insert(aim.target, Hit{missile.shooter, missile.damage});
  commands.despawn(self);
}

void drift(Transform& at, const Velocity& velocity) {
  at.translation.x += velocity.x;
  at.translation.y += velocity.y;
}

void expire(Entity self, Lifetime& lifetime, Commands& commands) {
  if (--lifetime.ticks <= 0) commands.despawn(self);
}

void fire(Entity self, const GlobalTransform& place, Entity ship, const World& world, Commands& commands) {
  const Entity enemy_fleet = tock::target<Fights>(world, tock::parent(world, ship));
  const tock::SourceRange enemies = tock::children(world, enemy_fleet);
  if (enemies.empty()) return;
  Dice dice{world, self};
  const Entity enemy = *std::next(enemies.begin(), dice.below(enemies.size()));
  const Missile missile{ship, 15 + static_cast<std::int32_t>(dice.below(30))};
  commands.spawn(missile, AimsAt{enemy}, Transform{place.translation()}, Velocity{}, Lifetime{16});
}

// Hooks.

void take_hit(Entity self, const Hit& hit, World& world, Commands& commands) {
  Ship& ship = world.edit<Ship>(self).value();
  ship.hull -= hit.damage;
  if (ship.hull > 0) return;
  // The victor captures one crate, unless it has been destroyed itself: then that is rejected with dead_target.
  const tock::SourceRange aboard = tock::children(world, self);
  const auto crate = std::ranges::find_if(aboard, [&](Entity part) { return world.find<Cargo>(part) != nullptr; });
  if (crate != aboard.end()) commands.insert(*crate, ChildOf{hit.shooter});
  commands.despawn(self);
}

void leave_debris(Entity self, const World& world, Commands& commands) {
  Dice dice{world, self};
  const Velocity velocity{dice.within(2), dice.within(2)};
  const Lifetime lifetime{4 + static_cast<std::int32_t>(dice.below(8))};
  commands.spawn(Debris{}, Transform{world.get<GlobalTransform>(self).value().translation()}, velocity, lifetime);
}

}  // namespace

void populate(World& world, std::size_t population, tock::Executor& executor) {
  tock::use_transforms(world).value();
  world.on<Hit>(tock::Hook::insert, &take_hit).value();
  world.on<Ship>(tock::Hook::despawn, &leave_debris).value();
  world.on<Turret>(tock::Hook::despawn, &leave_debris).value();

  const std::size_t fleets = fleet_count(population);
  const std::size_t ships = (population - std::min(population, fleets)) / entities_per_ship;
  const auto fleets_per_row = 2 * static_cast<std::size_t>(std::sqrt(static_cast<double>(fleets)) / 2 + 1);
  tock::CommandBuffer commands{world};
  Entity previous;
  for (std::size_t index = 0; index < fleets; ++index) {
    const std::size_t row = index / fleets_per_row;
    const tock::Vec3 home{static_cast<float>(index % fleets_per_row) * fleet_distance,
                          static_cast<float>(row) * fleet_distance};
    const Entity fleet = commands.spawn(Fleet{}, Transform{home});
    if (index % 2 == 1) {
      commands.insert(fleet, Fights{previous});
      commands.insert(previous, Fights{fleet});
    }
    previous = fleet;
    Dice dice{world, fleet};
    for (std::size_t ship = index; ship < ships; ship += fleets) launch_ship(fleet, dice, commands);
  }
  commands.apply(world, executor);
}

tock::Schedule make_schedule(std::size_t population) {
  tock::Schedule schedule;
  schedule.each("patrol", &patrol);
  schedule.each("home in", &home_in);
  schedule.each("drift", &drift);
  schedule.each("expire", &expire);

  schedule.each("fire", [population](Entity self, const Turret& turret, const GlobalTransform& place,
                                     const ChildOf& mount, const World& world, Commands& commands) {
    const bool loaded = world.tick() % reload_ticks == turret.first_shot;
    const bool crowded = world.size() > population + population / 20;
    if (loaded && !crowded) fire(self, place, mount.target, world, commands);
  });

  // Each fleet makes up its share of what the population is short of.
  schedule.each("reinforce", [population](Entity self, tock::With<Fleet>, const World& world, Commands& commands) {
    if (world.size() >= population || tock::children(world, self).size() >= 2 * ships_per_fleet) return;
    Dice dice{world, self};
    if (dice.below(fleet_count(population) * entities_per_ship) < population - world.size())
      launch_ship(self, dice, commands);
  });
  return schedule;
}

}  // namespace battle

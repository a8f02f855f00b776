// What the real-time strategy game is made of.
#pragma once

#include <tock/tock.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace bench::game {

struct Point {
  float x, y;
};
TOCK_COMPONENT(Point, x, y);

struct Position {
  Point at;
};
TOCK_COMPONENT(Position, at);

struct Velocity {
  float x, y;
};
TOCK_COMPONENT(Velocity, x, y);

struct Health {
  std::int32_t points;
};
TOCK_COMPONENT(Health, points);

struct Name {
  std::string text;
};
TOCK_COMPONENT(Name, text);

/// The world has an index of these.
struct Squad {
  std::uint32_t team;
  std::uint32_t number;
  using mutate_token = tock::Nobody;
};
TOCK_COMPONENT(Squad, team, number);

/// An event for one unit, which waits in its `Orders`.
struct Order {
  Point goal;
};
TOCK_COMPONENT(Order, goal);

struct Orders {
  std::vector<Order> waiting;
};
TOCK_COMPONENT(Orders, waiting);

struct Path {
  std::vector<Point> waypoints;  ///< The next one is last.
};
TOCK_COMPONENT(Path, waypoints);

/// Where a unit without orders stays, if anywhere.
struct Post {
  std::optional<Point> place;
};
TOCK_COMPONENT(Post, place);

struct Weapon {
  std::int32_t damage;
  std::uint64_t ready_tick;
};
TOCK_COMPONENT(Weapon, damage, ready_tick);

struct Targets {
  tock::Entity target;
  static constexpr tock::Relation relation{.mirror = "TargetedBy"};
};
TOCK_COMPONENT(Targets, target);

/// On a child of a tank.
struct Turret {
  Point aim;
};
TOCK_COMPONENT(Turret, aim);

struct Stunned {
  std::int32_t ticks;
  static constexpr bool sparse = true;
};
TOCK_COMPONENT(Stunned, ticks);

struct Burning {
  std::int32_t ticks;
  static constexpr bool sparse = true;
};
TOCK_COMPONENT(Burning, ticks);

struct Scenery {
  std::uint32_t model;
};
TOCK_COMPONENT(Scenery, model);

struct Hit {
  std::int32_t damage;
};
TOCK_COMPONENT(Hit, damage);

/// What a player's input turns into.
struct SquadOrder {
  Squad squad;
  Order order;
};
TOCK_COMPONENT(SquadOrder, squad, order);

/// A resource: for each square of the map and each team, one unit that is there.
struct Sightings {
  std::vector<tock::Entity> units;
};
TOCK_COMPONENT(Sightings, units);

/// An event for each unit that dies.
struct Death {
  std::uint32_t team;
};
TOCK_COMPONENT(Death, team);

/// A resource.
struct Score {
  std::vector<std::uint32_t> losses;  ///< By team.
};
TOCK_COMPONENT(Score, losses);

}  // namespace bench::game

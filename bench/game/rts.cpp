#include "rts.hpp"

#include "../inputs.hpp"
#include "components.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace bench::game {
namespace {

using tock::Commands;
using tock::Entity;
using tock::Random;

constexpr u32 teams = 2;
constexpr u32 squads = 200;  // In each team.
constexpr u32 squares = 64;  // Along each side of the map.
constexpr float square_size = 8;
constexpr float map_size = squares * square_size;
constexpr float unit_speed = 30;
constexpr float weapon_range = 12;
constexpr u64 reload_ticks = 8;
constexpr int opening_ticks = 30;

float distance(Point from, Point to) {
  return std::sqrt((to.x - from.x) * (to.x - from.x) + (to.y - from.y) * (to.y - from.y));
}

Point on_map(Point point) { return {std::clamp(point.x, 0.0F, map_size - 1), std::clamp(point.y, 0.0F, map_size - 1)}; }

std::size_t sighting_of(Point point, u32 team) {
  const auto [x, y] = on_map(point);
  return (std::size_t(y / square_size) * squares + std::size_t(x / square_size)) * teams + team;
}

/// Each team has a little more than half of the map, so they meet in the middle.
Point home_of(u32 team, Random& random) {
  const float depth = random.uniform(0, 0.56F * map_size);
  return {team == 0 ? depth : map_size - depth, random.uniform(0, map_size)};
}

void spawn_unit(Commands& commands, Squad squad, Random& random) {
  const bool is_tank = random.below(8) == 0;
  const Point home = home_of(squad.team, random);
  const Name name{(is_tank ? "heavy tank of squad " : "rifleman ") + std::to_string(squad.number)};
  const Post post{random.chance(0.25F) ? std::optional{home} : std::nullopt};
  const Entity unit = commands.spawn(Position{home}, Velocity{}, Health{is_tank ? 300 : 100}, name, squad, Orders{},
                                     Path{}, post, Weapon{is_tank ? 25 : 10, 0});
  if (is_tank) commands.spawn(Turret{home}, tock::ChildOf{unit});
}

void pass_on_orders(tock::EventReader<SquadOrder> given, tock::Structure world, tock::EventWriter<Order> orders) {
  for (const auto& [squad, order] : given) {
    const tock::IndexRange members = tock::indexed(world, squad).value();
    for (const Entity unit : members) orders.send_to(unit, order);
  }
}

void take_orders(Orders& orders, tock::Inbox<Order> given) {
  for (const Order& order : given) orders.waiting.push_back(order);
}

void plan_path(Path& path, Orders& orders, const Post& post, const Position& position, Random& random) {
  if (!path.waypoints.empty()) return;
  const Point from = position.at;
  const Point center = post.place.value_or(from);
  Point goal = on_map({center.x + random.uniform(-20, 20), center.y + random.uniform(-20, 20)});
  if (!orders.waiting.empty()) {
    goal = orders.waiting.front().goal;
    orders.waiting.erase(orders.waiting.begin());
  }
  for (int left = random.between(2, 8), count = left; left != 0; --left) {
    const float share = float(left) / float(count);
    path.waypoints.push_back({from.x + (goal.x - from.x) * share, from.y + (goal.y - from.y) * share});
  }
}

void steer(Velocity& velocity, Path& path, const Position& position, const Stunned* stunned) {
  velocity = {};
  if (stunned != nullptr || path.waypoints.empty()) return;
  const Point next = path.waypoints.back();
  const float length = distance(position.at, next);
  if (length < 1) {
    path.waypoints.pop_back();
  } else {
    velocity = {(next.x - position.at.x) / length * unit_speed, (next.y - position.at.y) / length * unit_speed};
  }
}

void march(Position& position, const Velocity& velocity, tock::Time time) {
  position.at.x += velocity.x * time.step;
  position.at.y += velocity.y * time.step;
}

void scout(tock::Query<const Position, const Squad> units, tock::Resource<Sightings> sightings) {
  sightings->units.assign(std::size_t{squares} * squares * teams, Entity{});
  units.each([&](Entity unit, const Position& position, const Squad& squad) {
    sightings->units[sighting_of(position.at, squad.team)] = unit;
  });
}

void seek_target(Entity self, const Position& position, const Squad& squad, tock::Without<Targets> /*idle*/,
                 tock::Resource<const Sightings> sightings, Commands& commands) {
  if (const Entity enemy = sightings->units[sighting_of(position.at, 1 - squad.team)])
    commands.insert(self, Targets{enemy});
}

void aim_turret(Turret& turret, const tock::ChildOf& tank, tock::Structure world, tock::Lookup<const Position> places) {
  if (const Position* enemy = places.find(tock::target<Targets>(world, tank.target))) turret.aim = enemy->at;
}

void attack(Entity self, Weapon& weapon, const Position& position, const Targets& enemy,
            tock::Lookup<const Position> places, tock::Time time, tock::EventWriter<Hit> hits, Commands& commands) {
  if (distance(position.at, places.find(enemy.target)->at) > weapon_range) {
    commands.remove<Targets>(self);
  } else if (time.tick >= weapon.ready_tick) {
    hits.send_to(enemy.target, Hit{weapon.damage});
    weapon.ready_tick = time.tick + reload_ticks;
  }
}

void burn(Entity self, Burning& burning, Health& health, Commands& commands) {
  --health.points;
  if (--burning.ticks == 0) commands.remove<Burning>(self);
}

void recover(Entity self, Stunned& stunned, Commands& commands) {
  if (--stunned.ticks == 0) commands.remove<Stunned>(self);
}

void suffer(Entity self, Health& health, tock::Inbox<Hit> hits, Random& random, Commands& commands) {
  for (const Hit& hit : hits) health.points -= hit.damage;
  if (random.chance(0.2F)) commands.insert(self, Stunned{10});
  if (random.chance(0.2F)) commands.insert(self, Burning{20});
}

void die(Entity self, const Health& health, const Squad& squad, Random& random, tock::EventWriter<Death> deaths,
         Commands& commands) {
  if (health.points > 0) return;
  deaths.send(Death{squad.team});
  commands.despawn(self);
  spawn_unit(commands, squad, random);
}

void keep_score(tock::EventReader<Death> deaths, tock::Resource<Score> score) {
  for (const Death& death : deaths) ++score->losses[death.team];
}

tock::Schedule make_schedule(u32 scenery) {
  const auto load_level = [scenery](Random& random, Commands& commands) {
    for (u32 i = 0; i < unit_count; ++i) spawn_unit(commands, {i % teams, i / teams % squads}, random);
    for (u32 i = 0; i < scenery; ++i) {
      const Point place{random.uniform(0, map_size), random.uniform(0, map_size)};
      commands.spawn(Position{place}, Scenery{i % 16}, Name{i % 4 == 0 ? "moss-covered boulder" : "tree"});
    }
  };
  tock::Schedule schedule;
  schedule.add("load level", load_level).at_startup();
  schedule.add("pass on orders", &pass_on_orders);
  schedule.each("take orders", &take_orders);
  schedule.each("plan path", &plan_path);
  schedule.each("steer", &steer);
  schedule.each("march", &march);
  schedule.add("scout", &scout);
  schedule.each("seek target", &seek_target);
  schedule.each("aim turret", &aim_turret);
  schedule.each("attack", &attack);
  schedule.each("burn", &burn);
  schedule.each("recover", &recover);
  schedule.each("suffer", &suffer);
  schedule.each("die", &die);
  schedule.add("keep score", &keep_score);
  return schedule;
}

/// An input is three bytes: the squad, and the square that it is sent to.
SquadOrder decode(const tock::PlayerInput& input) {
  const auto byte = [&](std::size_t index) { return u32{static_cast<unsigned char>(input.bytes[index])}; };
  return {{input.player, byte(0)}, {{float(byte(1)) * square_size, float(byte(2)) * square_size}}};
}

template <class T>
u32 count_of(const tock::World& world) {
  u32 count = 0;
  world.each([&](const T& /*component*/) { ++count; }).value();
  return count;
}

}  // namespace

std::string input_of(tock::PlayerId player, u64 tick) {
  const u64 bits = mix(tick * teams + player);
  return {char(tick % squads), char(squares / 2 - 4 + bits % 8), char((bits >> 8) % squares)};
}

Rts::Rts(u32 scenery) : schedule_{make_schedule(scenery)} {
  tock::add_index<Squad>(world).value();
  world.insert_resource(Sightings{}).value();
  world.insert_resource(Score{std::vector<u32>(teams)}).value();
  for (int tick = 0; tick < opening_ticks; ++tick) step();
}

void Rts::step(std::span<const tock::PlayerInput> inputs) {
  for (const tock::PlayerInput& input : inputs) {
    if (!input.bytes.empty()) tock::input(world, decode(input)).value();
  }
  check(schedule_.run(world).rejected().empty(), "no command is rejected");
}

void Rts::step() {
  const std::array<tock::PlayerInput, teams> inputs{{{0, input_of(0, world.tick())}, {1, input_of(1, world.tick())}}};
  step(inputs);
}

void Rts::check_battle() const {
  check(count_of<Squad>(world) == unit_count, "the dead are replaced");
  check(std::ranges::min(world.get_resource<Score>()->losses) > 0, "both teams have lost units");
  check(count_of<Targets>(world) > 0 && count_of<Turret>(world) > 0, "relations");
  check(count_of<Stunned>(world) > 0 && count_of<Burning>(world) > 0, "statuses");
  bool has_orders = false;
  world.each([&](const Orders& orders) { has_orders = has_orders || !orders.waiting.empty(); }).value();
  check(has_orders, "orders reach the units");
}

}  // namespace bench::game

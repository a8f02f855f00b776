// Tock, through the interface that the quick start uses.
#include <tock/tock.hpp>

#include "contender.hpp"
#include "tock_components.hpp"

#include <array>
#include <atomic>
#include <string>

namespace bench {

namespace {

using tock::ChildOf;
using tock::Commands;
using tock::Entity;

class Driver final : public Contender {
 public:
  explicit Driver(Size size) : n_{size.entities}, threads_{size.threads} {}

 private:
  void tick(tock::Schedule& schedule) { check(schedule.run(world_, threads_).rejected().empty(), "no rejections"); }

  void make_emitters(u32 count) {
    for (u32 i = 0; i < count; ++i) world_.spawn(Emitter{i}).value();
  }

  std::vector<Entity> make_units(u32 count) {
    std::vector<Entity> units(count);
    for (u32 i = 0; i < count; ++i)
      units[i] = world_.spawn(Id{i}, position_of(i), velocity_of(i), health_of(i)).value();
    return units;
  }

  template <class T>
  void despawn_all_with() {
    tock::Schedule schedule =
        schedule_of([](Entity entity, tock::With<T>, Commands& commands) { commands.despawn(entity); });
    tick(schedule);
  }

  /// Sums `value` over the entities that match its parameters.
  template <class... P>
  u64 total(u64 (*value)(P...)) {
    u64 sum = 0;
    world_.each([&](P... parameters) { sum += value(parameters...); });
    return sum;
  }

  void spawn(const Measure& measure) override {
    make_emitters(n_);
    tock::Schedule schedule = schedule_of([](Emitter emitter, Commands& commands) {
      commands.spawn(position_of(emitter.index), velocity_of(emitter.index), health_of(emitter.index));
    });
    measure_spawns(measure, [&] { tick(schedule); });
  }

  void bulk_spawn(const Measure& measure) override {
    make_emitters(n_);
    const auto make = [](std::size_t index) {
      return std::tuple{position_of(u32(index)), velocity_of(u32(index)), health_of(u32(index))};
    };
    measure_spawns(measure, [&] { world_.spawn_many(n_, make).value(); });
  }

  void measure_spawns(const Measure& measure, const std::function<void()>& spawn_all) {
    measure([&](Stopwatch& timed) {
      timed(spawn_all);
      check(world_.size() == u64{2} * n_ &&
                total(+[](Position p, Velocity v, Health h) { return digest(p, v, h); }) == spawn_digest(n_),
            "spawned");
      despawn_all_with<Position>();
      return n_;
    });
  }

  void despawn(const Measure& measure) override {
    tock::Schedule schedule = schedule_of([](Entity unit, Id id, Commands& commands) {
      if (dies(id.value)) commands.despawn(unit);
    });
    measure([&](Stopwatch& timed) {
      make_units(n_);
      timed([&] { tick(schedule); });
      check(total(+[](Id id) { return u64{id.value} + 1; }) == survivor_digest(n_), "survivors");
      const u64 despawned = n_ - world_.size();
      despawn_all_with<Id>();
      return despawned;
    });
  }

  void toggle(const Measure& measure) override { toggle_as<Burning>(measure); }
  void toggle_sparse(const Measure& measure) override { toggle_as<SparseBurning>(measure); }

  template <class Fire>
  void toggle_as(const Measure& measure) {
    make_units(n_);
    tock::Schedule ignite = schedule_of([](Entity unit, Id id, Commands& commands) {
      if (burns(id.value)) commands.insert(unit, Fire{Burning{3}});
    });
    tock::Schedule douse = schedule_of([](Entity unit, Id id, Commands& commands) {
      if (burns(id.value)) commands.remove<Fire>(unit);
    });
    const u64 want = sum_over(n_, burns);
    const auto heat = +[](Fire burning) { return u64(burning.value); };
    measure([&](Stopwatch& timed) {
      timed([&] { tick(ignite); });
      check(total(heat) == 3 * want, "inserted");
      timed([&] { tick(douse); });
      check(total(heat) == 0, "removed");
      return 2 * want;
    });
  }

  void spawn_tree(const Measure& measure) override {
    make_emitters(n_ / tree_size);
    tock::Schedule schedule = schedule_of([](Emitter emitter, Commands& commands) {
      std::array<Entity, tree_size> nodes{commands.spawn(node_position(emitter.index, 0))};
      for (int k = 1; k < tree_size; ++k)
        nodes[k] = commands.spawn(node_position(emitter.index, k), ChildOf{nodes[tree_parent[k]]});
    });
    measure([&](Stopwatch& timed) {
      timed([&] { tick(schedule); });
      u32 edges = 0;
      world_.each([&](const Position& at, const ChildOf& up) {
        edges += is_tree_edge(at, *world_.find<Position>(up.target)) ? 1U : 0U;
      });
      check(world_.size() == n_ + n_ / tree_size && edges == n_ - n_ / tree_size, "forest");
      despawn_all_with<Position>();
      return n_;
    });
  }

  void despawn_tree(const Measure& measure) override {
    make_emitters(n_ / tree_size);
    std::vector<Entity> roots(n_ / tree_size);
    tock::Schedule schedule =
        schedule_of([&](Emitter emitter, Commands& commands) { commands.despawn(roots[emitter.index]); });
    measure([&](Stopwatch& timed) {
      for (u32 tree = 0; tree < roots.size(); ++tree) roots[tree] = make_tree(world_, tree);
      check(world_.size() == n_ + roots.size(), "forest");
      timed([&] { tick(schedule); });
      check(world_.size() == roots.size(), "cascade");
      return n_;
    });
  }

  void reparent(const Measure& measure) override {
    ReparentModel model(n_);
    std::vector<Entity> parents(model.parents);
    for (Entity& parent : parents) parent = world_.spawn().value();
    for (u32 i = 0; i < n_; ++i) world_.spawn(Id{i}, ChildOf{parents[model.parent_of[i]]}).value();
    int round = 0;
    tock::Schedule schedule = schedule_of([&](Entity child, Id id, Commands& commands) {
      if (moves(id.value, round)) commands.insert(child, ChildOf{parents[new_parent(id.value, round, model.parents)]});
    });
    measure([&](Stopwatch& timed) {
      round = timed.round();
      timed([&] { tick(schedule); });
      const u64 commands = model.advance(round);
      u64 listed = 0;
      for (u32 p = 0; p < parents.size(); ++p) {
        for (const Entity child : tock::children(world_, parents[p]))
          listed += model.parent_of[world_.find<Id>(child)->value] == p ? 1U : 0U;
      }
      check(listed == n_, "child lists");
      return commands;
    });
  }

  void wide(const Measure& measure) override {
    const Entity parent = world_.spawn().value();
    std::vector<Entity> victims(n_);
    tock::Schedule schedule = schedule_of([&](Id id, Commands& commands) { commands.despawn(victims[id.value]); });
    measure([&](Stopwatch& timed) {
      for (u32 i = 0; i < n_; ++i) victims[i] = world_.spawn(Id{i}, ChildOf{parent}).value();
      victims = shuffled(victims);
      timed([&] { tick(schedule); });
      check(world_.size() == 1 && tock::children(world_, parent).empty(), "children");
      return n_;
    });
  }

  void deep(const Measure& measure) override {
    make_emitters(1);
    Entity root;
    tock::Schedule build = schedule_of([&](Emitter, Commands& commands) {
      Entity last = root = commands.spawn(position_of(0));
      for (u32 i = 1; i < n_; ++i) last = commands.spawn(position_of(i), ChildOf{last});
    });
    tock::Schedule fell = schedule_of([&](Emitter, Commands& commands) { commands.despawn(root); });
    measure([&](Stopwatch& timed) {
      timed([&] { tick(build); });
      check(world_.size() == n_ + 1, "chain");
      timed([&] { tick(fell); });
      check(world_.size() == 1, "cascade");
      return n_;
    });
  }

  void iterate(const Measure& measure) override {
    const std::vector<Entity> units = make_units(n_);
    tock::Schedule schedule = schedule_of([](Position& at, const Velocity& speed) { integrate(at, speed); });
    measure([&](Stopwatch& timed) {
      timed([&] {
        for (int pass = 0; pass < iterate_passes; ++pass) tick(schedule);
      });
      for (u32 i = 0; i < n_; i += 97)
        check(world_.find<Position>(units[i])->y == iterated_y(timed.round()), "positions");
      return u64{n_} * iterate_passes;
    });
  }

  using Positions = tock::Lookup<const Position>;

  void lookup(const Measure& measure) override {
    measure_lookups(measure, [](Positions positions, std::span<const Entity> ids) {
      u64 sum = 0;
      for (const Entity id : ids) {
        if (const Position* at = positions.find(id)) sum += u32(at->x);
      }
      return sum;
    });
  }

  void lookup_span(const Measure& measure) override {
    measure_lookups(measure, [](Positions positions, std::span<const Entity> ids) {
      u64 sum = 0;
      positions.each(ids, [&sum](Entity /*id*/, const Position* at) { sum += at != nullptr ? u32(at->x) : 0; });
      return sum;
    });
  }

  void measure_lookups(const Measure& measure, u64 (*sum_of)(Positions, std::span<const Entity>)) {
    const std::vector<Entity> handles = shuffled(make_units(n_));
    const u64 want = lookup_digest(n_);
    const std::size_t slices = threads_.thread_count();
    measure([&](Stopwatch& timed) {
      std::atomic<u64> found{0};
      timed([&] {
        threads_.run(slices, [&](std::size_t slice, std::size_t /*thread*/) {
          const std::size_t first = n_ * slice / slices;
          found += sum_of(world_.lookup<const Position>(),
                          std::span{handles}.subspan(first, n_ * (slice + 1) / slices - first));
        });
      });
      check(found == want, "sum");
      return n_;
    });
  }

  void propagate(const Measure& measure) override {
    make_placed_forest(world_, n_);
    tock::Schedule nothing_else;
    measure([&](Stopwatch& timed) {
      // Every entity has moved, and its old result must not pass for a new one.
      world_.each([](tock::Transform& /*local*/, tock::GlobalTransform& global) { global.matrix[12] = 0; });
      timed([&] { tick(nothing_else); });
      double sum = 0;
      world_.each([&](const tock::GlobalTransform& global) {
        sum += double(global.matrix[12]) + global.matrix[13] + global.matrix[14] + global.matrix[0];
      });
      check_propagated(sum, n_);
      return n_;
    });
  }

  void small_tick(const Measure& measure) override {
    const std::vector<Entity> units = make_units(small_entities);
    tock::Schedule schedule;
    for (int i = 0; i < small_systems; ++i)
      schedule.each("heal " + std::to_string(i), [](Health& health) { ++health.value; });
    measure([&](Stopwatch& timed) {
      timed([&] {
        for (int i = 0; i < small_ticks; ++i) tick(schedule);
      });
      check(world_.find<Health>(units[0])->value == (timed.round() + 1) * small_ticks * small_systems, "health");
      return small_ticks;
    });
  }

  u32 n_;
  tock::Executor threads_;
  tock::World world_;
};

}  // namespace

std::unique_ptr<Contender> make_tock(Size size) { return std::make_unique<Driver>(size); }

}  // namespace bench

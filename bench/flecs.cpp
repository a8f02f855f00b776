// flecs, through its command queue. Each workload has the hierarchy storage that is faster for it.
//
// It cannot create entities on worker threads. With more than one thread the ids are made on the main thread first,
// inside the timed part, and the workers record the components.
#define FLECS_NO_HTTP
#define FLECS_NO_REST
#include <flecs.h>

#include <atomic>
#include <utility>

#include "contender.hpp"

namespace bench {
namespace {

class Driver final : public Contender {
 public:
  explicit Driver(Size size) : n(size.entities), threads(size.threads) {
    if (threads > 1) world.set_threads(threads);
    register_all<Position, Velocity, Health, Burning, Id, Emitter, Local, Global>();
  }

 private:
  using Entity = ecs_entity_t;

  const u32 n;
  int threads;
  bool in_pairs = false;  ///< `ChildOf` pairs, or else the `Parent` component.
  flecs::world world;
  std::vector<Entity> reserved;

  template <class T>
  static inline ecs_id_t id_of = 0;

  template <class... T>
  void register_all() {
    ((id_of<T> = world.component<T>().id()), ...);
  }

  template <class... T>
  static void set(ecs_world_t* stage, Entity e, const T&... values) {
    (ecs_set_id(stage, e, id_of<T>, sizeof(T), &values), ...);
  }

  template <class T>
  const T& get(Entity e) const {
    return *static_cast<const T*>(ecs_get_id(world, e, id_of<T>));
  }

  template <class T>
  u32 count() {
    return u32(ecs_count_id(world, id_of<T>));
  }

  void attach(ecs_world_t* stage, Entity child, Entity parent) const {
    const EcsParent value{parent};
    in_pairs ? ecs_add_pair(stage, child, EcsChildOf, parent)
             : ecs_set_id(stage, child, ecs_id(EcsParent), sizeof value, &value);
  }

  // The pair goes on last: adding it first leaves an extra table behind for each parent and component.
  template <class... T>
  Entity make_node(Entity parent, const T&... values) {
    const Entity e = parent != 0 && !in_pairs ? ecs_new_w_parent(world, parent, nullptr) : ecs_new(world);
    set(world, e, values...);
    if (parent != 0 && in_pairs) attach(world, e, parent);
    return e;
  }

  void make_emitters(u32 emitters) {
    for (u32 i = 0; i < emitters; ++i) set(world, ecs_new(world), Emitter{i});
  }

  std::vector<Entity> make_units(u32 size) {
    std::vector<Entity> units(size);
    const ecs_id_t ids[] = {id_of<Position>, id_of<Velocity>, id_of<Health>, id_of<Id>};
    ecs_table_t* table = ecs_table_find(world, ids, 4);
    for (u32 i = 0; i < size; ++i)
      set(world, units[i] = ecs_new_w_table(world, table), Id{i}, position_of(i), velocity_of(i), health_of(i));
    return units;
  }

  template <class... Extra>
  Entity make_tree(u32 tree, Extra... extra) {
    Entity nodes[tree_size];
    for (int k = 0; k < tree_size; ++k)
      nodes[k] = make_node(k != 0 ? nodes[tree_parent[k]] : 0, node_position(tree, k), extra(k)...);
    return nodes[0];
  }

  void destroy(const std::vector<Entity>& entities) {
    for (std::size_t i = entities.size(); i != 0; --i) ecs_delete(world, entities[i - 1]);
  }

  // Call this before adding systems.
  void run_inline_if_small(u32 rows) {
    if (threads == 1 || rows > most_inline_rows) return;
    threads = 1;
    world.set_threads(1);
  }

  void reserve_ids() {
    reserved.resize(threads == 1 ? 0 : n);
    for (Entity& e : reserved) e = ecs_new(world);
  }
  Entity new_entity(ecs_world_t* stage, u32 slot) const { return threads == 1 ? ecs_new(stage) : reserved[slot]; }

  // A system that calls per_table(iterator) for every matched table, or slice of one.
  template <class... T, class F>
  flecs::system table_system(flecs::system_builder<T...>& builder, F per_table) {
    return builder.multi_threaded(threads > 1).run([per_table](flecs::iter& it) {
      while (it.next()) per_table(*it.c_ptr());
    });
  }
  template <class... T, class F>
  void add_system(F per_table) {
    auto builder = world.system<T...>();
    table_system(builder, per_table);
  }

  template <class T>
  static T* field(const ecs_iter_t& it, std::int8_t index) {
    return static_cast<T*>(ecs_field_w_size(&it, sizeof(T), index));
  }

  // A system that calls record(stage, entity, key) for every entity with a Key.
  template <class Key, class Record>
  void command_system(Record record) {
    add_system<const Key>([record](const ecs_iter_t& it) {
      const Key* keys = field<Key>(it, 0);
      for (int i = 0, size = it.count; i < size; ++i) record(it.world, it.entities[i], keys[i]);
    });
  }

  void tick() { world.progress(time_step); }

  void measure_spawns(const Measure& measure, const std::function<void()>& spawn_all) {
    auto query = world.query<const Position, const Velocity, const Health>();
    measure([&](Stopwatch& timed) {
      timed(spawn_all);
      std::vector<Entity> made;
      u64 sum = 0;
      query.each([&](flecs::entity e, const Position& p, const Velocity& v, const Health& h) {
        made.push_back(e);
        sum += digest(p, v, h);
      });
      check(made.size() == n && sum == spawn_digest(n), "spawned");
      destroy(made);
      return n;
    });
  }

  void spawn(const Measure& measure) override {
    make_emitters(n);
    command_system<Emitter>([&](ecs_world_t* stage, Entity, Emitter em) {
      set(stage, new_entity(stage, em.index), position_of(em.index), velocity_of(em.index), health_of(em.index));
    });
    measure_spawns(measure, [&] { reserve_ids(), tick(); });
  }

  // Past the queue.
  void bulk_spawn(const Measure& measure) override {
    std::vector<Position> positions(n);
    std::vector<Velocity> velocities(n);
    std::vector<Health> healths(n);
    measure_spawns(measure, [&] {
      for (u32 i = 0; i < n; ++i)
        positions[i] = position_of(i), velocities[i] = velocity_of(i), healths[i] = health_of(i);
      void* data[] = {positions.data(), velocities.data(), healths.data()};
      ecs_bulk_desc_t desc{};
      desc.count = std::int32_t(n);
      desc.ids[0] = id_of<Position>, desc.ids[1] = id_of<Velocity>, desc.ids[2] = id_of<Health>;
      desc.data = data;
      ecs_bulk_init(world, &desc);
    });
  }

  void despawn(const Measure& measure) override {
    command_system<Id>([](ecs_world_t* stage, Entity e, Id id) {
      if (dies(id.value)) ecs_delete(stage, e);
    });
    auto query = world.query<const Id>();
    measure([&](Stopwatch& timed) {
      make_units(n);
      timed([&] { tick(); });
      std::vector<Entity> left;
      u64 sum = 0;
      query.each([&](flecs::entity e, const Id& id) { left.push_back(e), sum += id.value + 1; });
      check(sum == survivor_digest(n), "survivors");
      destroy(left);
      return n - left.size();
    });
  }

  void toggle_sparse(const Measure& measure) override {
    world.component<Burning>().add(flecs::DontFragment);
    toggle(measure);
  }

  void toggle(const Measure& measure) override {
    make_units(n);
    bool insert = true;
    command_system<Id>([&](ecs_world_t* stage, Entity e, Id id) {
      if (burns(id.value)) insert ? set(stage, e, Burning{3}) : ecs_remove_id(stage, e, id_of<Burning>);
    });
    const u64 want = sum_over(n, burns);
    auto query = world.query<const Burning>();
    measure([&](Stopwatch& timed) {
      for (const bool inserts : {true, false}) {
        insert = inserts;
        timed([&] { tick(); });
        u64 sum = 0;
        query.each([&](const Burning& burning) { sum += u64(burning.value); });
        check(sum == (inserts ? 3 * want : 0), "toggled");
      }
      return 2 * want;
    });
  }

  void spawn_tree(const Measure& measure) override {
    make_emitters(n / tree_size);
    command_system<Emitter>([&](ecs_world_t* stage, Entity, Emitter em) {
      Entity nodes[tree_size];
      for (int k = 0; k < tree_size; ++k) {
        set(stage, nodes[k] = new_entity(stage, em.index * tree_size + u32(k)), node_position(em.index, k));
        if (k != 0) attach(stage, nodes[k], nodes[tree_parent[k]]);
      }
    });
    measure([&](Stopwatch& timed) {
      timed([&] { reserve_ids(), tick(); });
      std::vector<Entity> roots;
      u32 edges = 0;
      world.query<const Position>().each([&](flecs::entity e, const Position& at) {
        const Entity parent = ecs_get_parent(world, e);
        parent != 0 ? static_cast<void>(edges += is_tree_edge(at, get<Position>(parent)) ? 1 : 0) : roots.push_back(e);
      });
      check(roots.size() == n / tree_size && roots.size() + edges == n, "forest");
      destroy(roots);
      return n;
    });
  }

  void despawn_tree(const Measure& measure) override {
    run_inline_if_small(n / tree_size);
    make_emitters(n / tree_size);
    std::vector<Entity> roots(n / tree_size);
    command_system<Emitter>([&](ecs_world_t* stage, Entity, Emitter em) { ecs_delete(stage, roots[em.index]); });
    measure([&](Stopwatch& timed) {
      for (u32 t = 0; t < roots.size(); ++t) roots[t] = make_tree(t);
      check(count<Position>() == n, "forest");
      timed([&] { tick(); });
      check(count<Position>() == 0, "cascade");
      return n;
    });
  }

  void reparent(const Measure& measure) override {
    ReparentModel model(n);
    std::vector<Entity> parents(model.parents), children(n);
    for (Entity& parent : parents) parent = ecs_new(world);
    for (u32 i = 0; i < n; ++i) children[i] = make_node(parents[model.parent_of[i]], Id{i});
    int round = 0;
    command_system<Id>([&](ecs_world_t* stage, Entity e, Id id) {
      if (moves(id.value, round)) attach(stage, e, parents[new_parent(id.value, round, model.parents)]);
    });
    measure([&](Stopwatch& timed) {
      round = timed.round();
      timed([&] { tick(); });
      const u64 commands = model.advance(round);
      for (u32 i = 0; i < n; ++i) check(ecs_get_parent(world, children[i]) == parents[model.parent_of[i]], "parents");
      return commands;
    });
  }

  void wide(const Measure& measure) override {
    in_pairs = true;
    const Entity parent = ecs_new(world);
    std::vector<Entity> victims(n);
    command_system<Id>([&](ecs_world_t* stage, Entity, Id id) { ecs_delete(stage, victims[id.value]); });
    measure([&](Stopwatch& timed) {
      for (u32 i = 0; i < n; ++i) victims[i] = make_node(parent, Id{i});
      victims = shuffled(victims);
      timed([&] { tick(); });
      check(count<Id>() == 0 && ecs_is_alive(world, parent), "children");
      return n;
    });
  }

  void deep(const Measure& measure) override {
    make_emitters(1);
    Entity root = 0;
    command_system<Emitter>([&](ecs_world_t* stage, Entity, Emitter) {
      if (root != 0) return ecs_delete(stage, std::exchange(root, 0));
      root = ecs_new(stage);
      set(stage, root, position_of(0));
      Entity last = root;
      for (u32 i = 1; i < n; ++i) {
        const Entity next = ecs_new(stage);
        set(stage, next, position_of(i));
        attach(stage, next, last);
        last = next;
      }
    });
    measure([&](Stopwatch& timed) {
      timed([&] { tick(); });
      check(count<Position>() == n, "chain");
      timed([&] { tick(); });
      check(count<Position>() == 0, "cascade");
      return n;
    });
  }

  void iterate(const Measure& measure) override {
    const auto units = make_units(n);
    add_system<Position, const Velocity>([](const ecs_iter_t& it) {
      Position* p = field<Position>(it, 0);
      const Velocity* v = field<Velocity>(it, 1);
      for (int i = 0, size = it.count; i < size; ++i) integrate(p[i], v[i]);
    });
    measure([&](Stopwatch& timed) {
      timed([&] {
        for (int pass = 0; pass < iterate_passes; ++pass) tick();
      });
      for (u32 i = 0; i < n; i += 97) check(get<Position>(units[i]).y == iterated_y(timed.round()), "positions");
      return u64(n) * iterate_passes;
    });
  }

  void lookup(const Measure& measure) override {
    const auto handles = shuffled(make_units(n));
    std::atomic<u64> total;
    add_system<const Id>([&](const ecs_iter_t& it) {
      const Id* ids = field<Id>(it, 0);
      u64 sum = 0;
      for (int i = 0, size = it.count; i < size; ++i) sum += u32(get<Position>(handles[ids[i].value]).x);
      total += sum;
    });
    const u64 want = lookup_digest(n);
    measure([&](Stopwatch& timed) {
      total = 0;
      timed([&] { tick(); });
      check(total == want, "sum");
      return n;
    });
  }

  // Workers have no barrier between depths, so each depth is a tick of its own.
  void propagate(const Measure& measure) override {
    for (u32 t = 0; t < n / tree_size; ++t)
      make_tree(t, [t](int k) { return local_of(t * tree_size + u32(k)); }, [](int) { return Global{}; });
    auto builder = world.system<const Local, Global, const flecs::Parent*>();
    builder.group_by(flecs::ParentDepth);
    const flecs::system system = table_system(builder, [this](const ecs_iter_t& it) {
      const Local* local = field<Local>(it, 0);
      Global* global = field<Global>(it, 1);
      const EcsParent* up = field<EcsParent>(it, 2);
      for (int i = 0, size = it.count; i < size; ++i)
        global[i] = up != nullptr ? compose(get<Global>(up[i].value), local[i]) : to_affine(local[i]);
    });
    auto all = world.query<Global>();
    measure([&](Stopwatch& timed) {
      timed([&] {
        for (u64 depth = 0; depth < 3; ++depth) ecs_system_set_group(world, system, depth), tick();
      });
      double sum = 0;
      all.each([&](const Global& global) { sum += digest(global); });
      check_propagated(sum, n);
      return n;
    });
  }

  void small_tick(const Measure& measure) override {
    run_inline_if_small(small_entities);
    const auto units = make_units(small_entities);
    for (int s = 0; s < small_systems; ++s) {
      add_system<Health>([](const ecs_iter_t& it) {
        Health* healths = field<Health>(it, 0);
        for (int i = 0, size = it.count; i < size; ++i) ++healths[i].value;
      });
    }
    measure([&](Stopwatch& timed) {
      timed([&] {
        for (int t = 0; t < small_ticks; ++t) tick();
      });
      check(get<Health>(units[0]).value == (timed.round() + 1) * small_ticks * small_systems, "health");
      return small_ticks;
    });
  }
};

}  // namespace

std::unique_ptr<Contender> make_flecs(Size size) { return std::make_unique<Driver>(size); }

}  // namespace bench

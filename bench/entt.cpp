// EnTT has no command buffer or hierarchy. So systems fill per-thread typed vectors, which are applied afterwards in
// slice order, and the hierarchy is an intrusive list.
#define ENTT_NO_MIXIN  // no signals: nothing here listens to them, except the group below
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <entt/entity/mixin.hpp>
#include <entt/entity/registry.hpp>
#include <functional>

#include "contender.hpp"

namespace bench {
namespace {

enum class Entity64 : u64 {};

// The two components of the owning group; groups need signals.
struct GroupPosition : Position {};
struct GroupVelocity : Velocity {};

}  // namespace
}  // namespace bench

template <class Entity>
struct entt::storage_type<bench::GroupPosition, Entity> {
  using type = sigh_mixin<basic_storage<bench::GroupPosition, Entity>>;
};
template <class Entity>
struct entt::storage_type<bench::GroupVelocity, Entity> {
  using type = sigh_mixin<basic_storage<bench::GroupVelocity, Entity>>;
};

namespace bench {
namespace {

template <class Entity>
class Driver final : public Contender {
 public:
  explicit Driver(Size size) : n(size.entities), threads(size.threads), requests(std::size_t(size.threads)) {}

  void with_threads(const std::function<void()>& work) override { arena.execute(work); }

 private:
  static constexpr Entity none = entt::null;
  struct Links {
    Entity parent = none, first = none, last = none, prev = none, next = none;
  };
  struct Move {
    Entity child, parent;
  };
  struct alignas(64) Requests {
    std::vector<Entity> entities;
    std::vector<Position> positions;
    std::vector<Velocity> velocities;
    std::vector<Health> healths;
    std::vector<Burning> burnings;
    std::vector<int> parent_rows;  // index into positions, or -1
    std::vector<Move> moves;
    void clear() {
      entities.clear(), positions.clear(), velocities.clear(), healths.clear();
      burnings.clear(), parent_rows.clear(), moves.clear();
    }
  };

  const u32 n;
  int threads;
  entt::basic_registry<Entity> registry;
  std::vector<Requests> requests;
  std::vector<Entity> scratch;
  tbb::task_arena arena{threads};

  template <class T>
  auto& pool() {
    return registry.template storage<T>();
  }
  entt::storage_type_t<Links, Entity>& links = pool<Links>();

  template <class... T>
  Entity make(T... values) {
    const Entity e = registry.create();
    (pool<T>().emplace(e, values), ...);
    return e;
  }

  void make_emitters(u32 count) {
    for (u32 i = 0; i < count; ++i) make(Emitter{i});
  }

  std::vector<Entity> make_units(u32 count) {
    std::vector<Entity> units(count);
    for (u32 i = 0; i < count; ++i) units[i] = make(Id{i}, position_of(i), velocity_of(i), health_of(i));
    return units;
  }

  Entity make_tree(u32 tree) {
    Entity nodes[tree_size];
    for (int k = 0; k < tree_size; ++k) {
      nodes[k] = make(node_position(tree, k), Links{});
      if (k) attach(nodes[k], nodes[tree_parent[k]]);
    }
    return nodes[0];
  }

  template <class T>
  void destroy_all_with() {
    const typename decltype(registry)::common_type& set = pool<T>();
    scratch.assign(set.begin(), set.end());  // newest first
    for (Entity e : scratch) registry.destroy(e);
  }

  void attach(Entity child, Entity parent) {
    Links &c = links.get(child), &p = links.get(parent);
    c.parent = parent, c.prev = p.last, c.next = none;
    (p.last == none ? p.first : links.get(p.last).next) = child;
    p.last = child;
  }

  void detach(Entity child) {
    Links& c = links.get(child);
    if (c.parent == none) return;
    (c.prev == none ? links.get(c.parent).first : links.get(c.prev).next) = c.next;
    (c.next == none ? links.get(c.parent).last : links.get(c.next).prev) = c.prev;
    c.parent = none;
  }

  void run_inline_if_small(u32 rows) {
    if (rows <= most_inline_rows) threads = 1;
  }

  // Calls body(slice, begin, end) for one contiguous slice of [0, count) per thread.
  template <class Body>
  void slices(std::size_t count, Body body) {
    if (threads == 1) return body(0, std::size_t{0}, count);
    tbb::parallel_for(
        0, threads, [&](int t) { body(t, count * t / threads, count * (t + 1) / threads); }, tbb::static_partitioner{});
  }

  // Runs record(requests, entity, key) for every entity with a Key, then apply(requests) slice by slice.
  template <class Key, class Record, class Apply>
  void tick(Record record, Apply apply) {
    auto& keys = pool<Key>();
    slices(keys.size(), [&](int t, std::size_t begin, std::size_t end) {
      const Entity* entities = keys.data();
      const auto values = keys.rbegin();
      for (auto i = begin; i < end; ++i) record(requests[t], entities[i], values[i]);
    });
    for (auto& r : requests) apply(r), r.clear();
  }

  void apply_nodes(Requests& r) {
    r.entities.resize(r.positions.size());
    registry.create(r.entities.begin(), r.entities.end());
    pool<Position>().insert(r.entities.begin(), r.entities.end(), r.positions.begin());
    links.insert(r.entities.begin(), r.entities.end());
    for (std::size_t i = 0; i < r.entities.size(); ++i)
      if (r.parent_rows[i] >= 0) attach(r.entities[i], r.entities[r.parent_rows[i]]);
  }

  void apply_recursive_despawn(Requests& r) {
    scratch.clear();
    std::size_t visited = 0;
    for (Entity root : r.entities) {
      if (!registry.valid(root)) continue;
      detach(root);
      for (scratch.push_back(root); visited < scratch.size(); ++visited)
        for (Entity c = links.get(scratch[visited]).first; c != none; c = links.get(c).next) scratch.push_back(c);
    }
    registry.destroy(scratch.begin(), scratch.end());
  }

  void spawn(const Measure& measure) override {
    make_emitters(n);
    measure([&](Stopwatch& timed) {
      timed([&] {
        tick<Emitter>(
            [](Requests& r, Entity, Emitter em) {
              r.positions.push_back(position_of(em.index));
              r.velocities.push_back(velocity_of(em.index));
              r.healths.push_back(health_of(em.index));
            },
            [&](Requests& r) {
              r.entities.resize(r.positions.size());
              const auto first = r.entities.begin(), last = r.entities.end();
              registry.create(first, last);
              pool<Position>().insert(first, last, r.positions.begin());
              pool<Velocity>().insert(first, last, r.velocities.begin());
              pool<Health>().insert(first, last, r.healths.begin());
            });
      });
      u64 sum = 0;
      registry.template view<Position, Velocity, Health>().each(
          [&](Position& p, Velocity& v, Health& h) { sum += digest(p, v, h); });
      check(pool<Position>().size() == n && sum == spawn_digest(n), "spawned");
      destroy_all_with<Position>();
      return n;
    });
  }

  void despawn(const Measure& measure) override {
    measure([&](Stopwatch& timed) {
      make_units(n);
      timed([&] {
        tick<Id>(
            [](Requests& r, Entity e, Id id) {
              if (dies(id.value)) r.entities.push_back(e);
            },
            [&](Requests& r) { registry.destroy(r.entities.begin(), r.entities.end()); });
      });
      u64 sum = 0;
      for (const Id& id : pool<Id>()) sum += id.value + 1;
      check(sum == survivor_digest(n), "survivors");
      const auto despawned = n - pool<Position>().size();
      destroy_all_with<Id>();
      return despawned;
    });
  }

  void toggle(const Measure& measure) override {
    make_units(n);
    auto& burning = pool<Burning>();
    const u64 want = sum_over(n, burns);
    measure([&](Stopwatch& timed) {
      timed([&] {
        tick<Id>(
            [](Requests& r, Entity e, Id id) {
              if (burns(id.value)) r.entities.push_back(e), r.burnings.push_back({3});
            },
            [&](Requests& r) { burning.insert(r.entities.begin(), r.entities.end(), r.burnings.begin()); });
      });
      check(burning.size() == want && burning.begin()->value == 3, "inserted");
      timed([&] {
        tick<Id>(
            [](Requests& r, Entity e, Id id) {
              if (burns(id.value)) r.entities.push_back(e);
            },
            [&](Requests& r) { burning.remove(r.entities.begin(), r.entities.end()); });
      });
      check(burning.empty(), "removed");
      return 2 * want;
    });
  }

  void spawn_tree(const Measure& measure) override {
    make_emitters(n / tree_size);
    measure([&](Stopwatch& timed) {
      timed([&] {
        tick<Emitter>(
            [](Requests& r, Entity, Emitter em) {
              const int base = int(r.positions.size());
              for (int k = 0; k < tree_size; ++k) {
                r.positions.push_back(node_position(em.index, k));
                r.parent_rows.push_back(k ? base + tree_parent[k] : -1);
              }
            },
            [&](Requests& r) { apply_nodes(r); });
      });
      auto& positions = pool<Position>();
      u32 edges = 0;
      for (auto [e, l] : links.each())
        edges += l.parent != none && is_tree_edge(positions.get(e), positions.get(l.parent));
      check(positions.size() == n && edges == n - n / tree_size, "forest");
      destroy_all_with<Position>();
      return n;
    });
  }

  void despawn_tree(const Measure& measure) override {
    run_inline_if_small(n / tree_size);
    make_emitters(n / tree_size);
    std::vector<Entity> roots(n / tree_size);
    measure([&](Stopwatch& timed) {
      for (u32 t = 0; t < roots.size(); ++t) roots[t] = make_tree(t);
      check(pool<Position>().size() == n, "forest");
      timed([&] {
        tick<Emitter>([&](Requests& r, Entity, Emitter em) { r.entities.push_back(roots[em.index]); },
                      [&](Requests& r) { apply_recursive_despawn(r); });
      });
      check(pool<Position>().empty() && links.empty(), "cascade");
      return n;
    });
  }

  void reparent(const Measure& measure) override {
    ReparentModel model(n);
    std::vector<Entity> parents(model.parents);
    for (auto& p : parents) p = make(Links{});
    for (u32 i = 0; i < n; ++i) attach(make(Id{i}, Links{}), parents[model.parent_of[i]]);
    measure([&](Stopwatch& timed) {
      const int round = timed.round();
      timed([&] {
        tick<Id>(
            [&](Requests& r, Entity e, Id id) {
              if (moves(id.value, round)) r.moves.push_back({e, parents[new_parent(id.value, round, model.parents)]});
            },
            [&](Requests& r) {
              for (const Move& m : r.moves)
                if (registry.valid(m.child) && registry.valid(m.parent)) detach(m.child), attach(m.child, m.parent);
            });
      });
      const u64 commands = model.advance(round);
      auto& ids = pool<Id>();
      u64 listed = 0;
      for (u32 p = 0; p < parents.size(); ++p)
        for (Entity c = links.get(parents[p]).first; c != none; c = links.get(c).next)
          listed += model.parent_of[ids.get(c).value] == p;
      check(listed == n, "child lists");
      return commands;
    });
  }

  void wide(const Measure& measure) override {
    const Entity parent = make(Links{});
    std::vector<Entity> victims(n);
    measure([&](Stopwatch& timed) {
      for (u32 i = 0; i < n; ++i) attach(victims[i] = make(Id{i}, Links{}), parent);
      victims = shuffled(victims);
      timed([&] {
        tick<Id>([&](Requests& r, Entity, Id id) { r.entities.push_back(victims[id.value]); },
                 [&](Requests& r) { apply_recursive_despawn(r); });
      });
      check(pool<Id>().empty() && links.get(parent).first == none, "children");
      return n;
    });
  }

  void deep(const Measure& measure) override {
    make_emitters(1);
    measure([&](Stopwatch& timed) {
      Entity root = none;
      timed([&] {
        tick<Emitter>(
            [&](Requests& r, Entity, Emitter) {
              for (u32 i = 0; i < n; ++i) r.positions.push_back(position_of(i)), r.parent_rows.push_back(int(i) - 1);
            },
            [&](Requests& r) { apply_nodes(r), root = r.entities[0]; });
      });
      check(pool<Position>().size() == n, "chain");
      timed([&] {
        tick<Emitter>([&](Requests& r, Entity, Emitter) { r.entities.push_back(root); },
                      [&](Requests& r) { apply_recursive_despawn(r); });
      });
      check(pool<Position>().empty(), "cascade");
      return n;
    });
  }

  // An owning group keeps both pools in the same order, so their pages can be walked as arrays.
  void iterate(const Measure& measure) override {
    const auto group = registry.template group<GroupPosition, GroupVelocity>();
    for (u32 i = 0; i < n; ++i) make(GroupPosition{position_of(i)}, GroupVelocity{velocity_of(i)});
    auto& positions = pool<GroupPosition>();
    auto& velocities = pool<GroupVelocity>();
    constexpr std::size_t page = ENTT_PACKED_PAGE;
    measure([&](Stopwatch& timed) {
      timed([&] {
        for (int pass = 0; pass < iterate_passes; ++pass)
          slices((group.size() + page - 1) / page, [&](int, std::size_t begin, std::size_t end) {
            for (auto k = begin; k < end; ++k) {
              GroupPosition* p = positions.raw()[k];
              const GroupVelocity* v = velocities.raw()[k];
              for (std::size_t i = 0, size = std::min(page, group.size() - k * page); i < size; ++i)
                integrate(p[i], v[i]);
            }
          });
      });
      for (u32 i = 0; i < n; i += 97) check(positions.rbegin()[i].y == iterated_y(timed.round()), "positions");
      return u64(n) * iterate_passes;
    });
  }

  void lookup(const Measure& measure) override {
    const auto handles = shuffled(make_units(n));
    const auto& positions = pool<Position>();
    const u64 want = lookup_digest(n);
    measure([&](Stopwatch& timed) {
      std::atomic<u64> total{0};
      timed([&] {
        slices(n, [&](int, std::size_t begin, std::size_t end) {
          u64 sum = 0;
          for (auto i = begin; i < end; ++i)
            if (positions.contains(handles[i])) sum += u32(positions.get(handles[i]).x);
          total += sum;
        });
      });
      check(total == want, "sum");
      return n;
    });
  }

  // Depth-first from each root along the links, which works in any storage order.
  void propagate(const Measure& measure) override {
    std::vector<Entity> roots;
    auto& locals = pool<Local>();
    auto& globals = pool<Global>();
    Entity nodes[tree_size];
    for (u32 i = 0; i < n; ++i) {
      const int k = i % tree_size;
      nodes[k] = make(node_position(i / tree_size, k), local_of(i), Global{}, Links{});
      if (k)
        attach(nodes[k], nodes[tree_parent[k]]);
      else
        roots.push_back(nodes[k]);
    }
    // NOLINTNEXTLINE(misc-no-recursion): the trees are three deep, and this is EnTT's quickest idiom.
    const auto descend = [&](auto& self, Entity first, const Global& up) -> void {
      for (Entity c = first; c != none;) {
        const Links& l = links.get(c);
        const Global& g = globals.get(c) = compose(up, locals.get(c));
        if (l.first != none) self(self, l.first, g);
        c = l.next;
      }
    };
    measure([&](Stopwatch& timed) {
      timed([&] {
        slices(roots.size(), [&](int, std::size_t begin, std::size_t end) {
          for (auto i = begin; i < end; ++i)
            descend(descend, links.get(roots[i]).first, globals.get(roots[i]) = to_affine(locals.get(roots[i])));
        });
      });
      double sum = 0;
      for (const Global& g : globals) sum += digest(g);
      check_propagated(sum, n);
      return n;
    });
  }

  void small_tick(const Measure& measure) override {
    run_inline_if_small(small_entities);
    const auto units = make_units(small_entities);
    const std::vector<std::function<void()>> systems(small_systems, [this] {
      auto& healths = pool<Health>();
      slices(healths.size(), [&](int, std::size_t begin, std::size_t end) {
        static_assert(small_entities <= ENTT_PACKED_PAGE);
        Health* h = healths.raw()[0];
        for (auto i = begin; i < end; ++i) ++h[i].value;
      });
    });
    measure([&](Stopwatch& timed) {
      timed([&] {
        for (int t = 0; t < small_ticks; ++t)
          for (const auto& system : systems) system();
      });
      check(pool<Health>().get(units[0]).value == (timed.round() + 1) * small_ticks * small_systems, "health");
      return small_ticks;
    });
  }
};

}  // namespace

std::unique_ptr<Contender> make_entt(Size size) {
  // The default 32-bit handles are quicker, and have 20 bits for the index.
  if (size.most_alive < entt::entt_traits<entt::entity>::entity_mask)
    return std::make_unique<Driver<entt::entity>>(size);
  return std::make_unique<Driver<Entity64>>(size);
}

}  // namespace bench

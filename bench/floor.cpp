// The floor: special-purpose arrays of fixed capacity with generational ids and dense columns. Commands are
// recorded (in parallel) into typed per-thread arrays and applied on one thread. No hooks, no type erasure.
#include <atomic>
#include <functional>
#include <numeric>

#include "contender.hpp"
#include "floor_table.hpp"
#include "spinning_team.hpp"

namespace bench::floor {
namespace {

using Units = Table<Id, Position, Velocity, Health>;
using Nodes = Table<Position>;

class Driver final : public Contender {
 public:
  explicit Driver(Size size) : n(size.entities), team(size.threads), emitters(n), requests(std::size_t(size.threads)) {
    std::iota(emitters.begin(), emitters.end(), 0u);
    for (auto& r : requests)
      r = {0,
           memory.allocate<Handle>(n),
           memory.allocate<Move>(n),
           memory.allocate<Position>(n),
           memory.allocate<Velocity>(n),
           memory.allocate<Health>(n),
           memory.allocate<Burning>(n)};
  }

  void with_threads(const std::function<void()>& work) override { team.awake_during(work); }

 private:
  struct alignas(64) Requests {
    u32 count;
    Handle* handles;
    Move* moves;
    Position* positions;
    Velocity* velocities;
    Health* healths;
    Burning* burnings;
  };

  const u32 n;
  Memory memory;
  SpinningTeam team;
  std::vector<u32> emitters;
  std::vector<Requests> requests;

  // Runs record(requests, row) for every row, then apply(requests) slice by slice.
  template <class Record, class Apply>
  void tick(u32 rows, Record record, Apply apply) {
    team.slices(rows, [&](int t, u32 begin, u32 end) {
      Requests r = requests[t];
      r.count = 0;
      for (u32 row = begin; row < end; ++row) record(r, row);
      requests[t].count = r.count;
    });
    for (const Requests r : requests) apply(r);
  }

  static std::vector<Handle> fill(Units& units, u32 count) {
    std::vector<Handle> handles(count);
    for (u32 i = 0; i < count; ++i) handles[i] = units.make(Id{i}, position_of(i), velocity_of(i), health_of(i));
    return handles;
  }

  static void link_tree(Nodes& nodes, u32 first_row) {
    const u32* ids = nodes.id_of_row + first_row;
#pragma GCC unroll 10
    for (int k = 0; k < tree_size; ++k) nodes.init_links(ids[k], k ? ids[tree_parent[k]] : none);
  }

  static Handle make_tree(Nodes& nodes, u32 tree) {
    const u32 first = nodes.rows;
    for (int k = 0; k < tree_size; ++k) nodes.make(node_position(tree, k));
    link_tree(nodes, first);
    return nodes.handle_of_row(first);
  }

  template <class Storage>
  static auto recursive_despawn(Storage& table) {
    return [&table](const Requests& r) {
      for (u32 i = 0; i < r.count; ++i)
        if (table.alive(r.handles[i])) table.erase_subtree(r.handles[i].index);
    };
  }

  void spawn(const Measure& measure) override {
    Table<Position, Velocity, Health> table(n);
    measure([&](Stopwatch& timed) {
      timed([&] {
        tick(
            n,
            [&](Requests& r, u32 row) {
              const u32 i = emitters[row];
              r.positions[r.count] = position_of(i), r.velocities[r.count] = velocity_of(i),
              r.healths[r.count++] = health_of(i);
            },
            [&](const Requests& r) { table.append(r.count, r.positions, r.velocities, r.healths); });
      });
      const u64 sum = sum_over(table.rows, [&](u32 i) {
        return digest(table.column<Position>()[i], table.column<Velocity>()[i], table.column<Health>()[i]);
      });
      check(table.rows == n && sum == spawn_digest(n), "spawned");
      table.clear();
      return n;
    });
  }

  void despawn(const Measure& measure) override {
    Units units(n);
    const Id* ids = units.column<Id>();
    measure([&](Stopwatch& timed) {
      fill(units, n);
      timed([&] {
        tick(
            n,
            [&](Requests& r, u32 row) {
              r.handles[r.count] = units.handle_of_row(row), r.count += dies(ids[row].value);
            },
            [&](const Requests& r) {
              for (u32 i = 0; i < r.count; ++i)
                if (units.alive(r.handles[i])) units.erase(r.handles[i].index);
            });
      });
      check(sum_over(units.rows, [&](u32 row) { return ids[row].value + 1; }) == survivor_digest(n), "survivors");
      const u32 despawned = n - units.rows;
      units.clear();
      return despawned;
    });
  }

  // Burning is a value and a presence flag, both indexed by id.
  void toggle(const Measure& measure) override {
    Units units(n);
    fill(units, n);
    const Id* ids = units.column<Id>();
    Burning* values = memory.allocate<Burning>(n);
    bool* present = memory.allocate<bool>(n);
    const u64 want = sum_over(n, burns);
    const auto total = [&] { return sum_over(n, [&](u32 id) { return present[id] ? values[id].value : 0; }); };
    const auto select = [&](Requests& r, u32 row) {
      r.handles[r.count] = units.handle_of_row(row), r.count += burns(ids[row].value);
    };
    measure([&](Stopwatch& timed) {
      timed([&] {
        tick(
            n, [&](Requests& r, u32 row) { r.burnings[r.count] = {3}, select(r, row); },
            [&](const Requests& r) {
              for (u32 i = 0; i < r.count; ++i)
                if (const Handle h = r.handles[i]; units.alive(h))
                  present[h.index] = true, values[h.index] = r.burnings[i];
            });
      });
      check(total() == 3 * want, "inserted");
      timed([&] {
        tick(n, select, [&](const Requests& r) {
          for (u32 i = 0; i < r.count; ++i)
            if (const Handle h = r.handles[i]; units.alive(h)) present[h.index] = false;
        });
      });
      check(total() == 0, "removed");
      return 2 * want;
    });
  }

  void spawn_tree(const Measure& measure) override {
    Nodes nodes(n);
    measure([&](Stopwatch& timed) {
      timed([&] {
        tick(
            n / tree_size,
            [&](Requests& r, u32 row) {
              for (int k = 0; k < tree_size; ++k) r.positions[r.count++] = node_position(emitters[row], k);
            },
            [&](const Requests& r) {
              for (u32 i = 0; i < r.count; i += tree_size) link_tree(nodes, nodes.append(tree_size, r.positions + i));
            });
      });
      const Position* p = nodes.column<Position>();
      const u64 edges = sum_over(nodes.rows, [&](u32 row) {
        const u32 parent = nodes.links[nodes.id_of_row[row]].parent;
        return parent != none && is_tree_edge(p[row], p[nodes.slots[parent].row]);
      });
      check(nodes.rows == n && edges == n - n / tree_size, "forest");
      nodes.clear();
      return n;
    });
  }

  void despawn_tree(const Measure& measure) override {
    Nodes nodes(n);
    std::vector<Handle> roots(n / tree_size);
    measure([&](Stopwatch& timed) {
      for (u32 t = 0; t < roots.size(); ++t) roots[t] = make_tree(nodes, t);
      timed([&] {
        tick(
            n / tree_size, [&](Requests& r, u32 row) { r.handles[r.count++] = roots[emitters[row]]; },
            recursive_despawn(nodes));
      });
      check(nodes.rows == 0 && nodes.free_count == n, "cascade");
      return n;
    });
  }

  void reparent(const Measure& measure) override {
    ReparentModel model(n);
    Table<Id> table(n + model.parents);
    std::vector<Handle> parents(model.parents);
    for (auto& p : parents) table.init_links((p = table.make(Id{})).index, none);
    for (u32 i = 0; i < n; ++i) table.init_links(table.make(Id{i}).index, parents[model.parent_of[i]].index);
    const Id* ids = table.column<Id>();
    measure([&](Stopwatch& timed) {
      const int round = timed.round();
      timed([&] {
        tick(
            n,
            [&](Requests& r, u32 child) {
              const u32 row = model.parents + child, i = ids[row].value;
              r.moves[r.count] = {table.handle_of_row(row), parents[new_parent(i, round, model.parents)]};
              r.count += moves(i, round);
            },
            [&](const Requests& r) {
              for (u32 i = 0; i < r.count; ++i)
                if (const Move m = r.moves[i]; table.alive(m.child) && table.alive(m.parent))
                  table.detach(m.child.index), table.attach(m.child.index, m.parent.index);
            });
      });
      const u64 commands = model.advance(round);
      u64 listed = 0;
      for (u32 p = 0; p < parents.size(); ++p)
        for (u32 c = table.links[parents[p].index].first; c != none; c = table.links[c].next)
          listed += model.parent_of[ids[table.slots[c].row].value] == p;
      check(listed == n, "child lists");
      return commands;
    });
  }

  void wide(const Measure& measure) override {
    Table<Id> table(n + 1);
    const u32 parent = table.make(Id{}).index;
    table.init_links(parent, none);
    std::vector<Handle> victims(n);
    measure([&](Stopwatch& timed) {
      for (u32 i = 0; i < n; ++i) table.init_links((victims[i] = table.make(Id{i})).index, parent);
      victims = shuffled(victims);
      timed([&] {
        tick(
            n, [&](Requests& r, u32 row) { r.handles[r.count++] = victims[table.column<Id>()[row + 1].value]; },
            recursive_despawn(table));
      });
      check(table.rows == 1 && table.links[parent].first == none, "children");
      return n;
    });
  }

  void deep(const Measure& measure) override {
    Nodes nodes(n);
    measure([&](Stopwatch& timed) {
      timed([&] {
        tick(
            1,
            [&](Requests& r, u32) {
              for (u32 i = 0; i < n; ++i) r.positions[r.count++] = position_of(i);
            },
            [&](const Requests& r) {
              const u32* ids = nodes.id_of_row + nodes.append(r.count, r.positions);
              for (u32 i = 0; i < r.count; ++i) nodes.init_links(ids[i], i ? ids[i - 1] : none);
            });
      });
      check(nodes.rows == n, "chain");
      timed([&] {
        tick(1, [&](Requests& r, u32) { r.handles[r.count++] = nodes.handle_of_row(0); }, recursive_despawn(nodes));
      });
      check(nodes.rows == 0, "cascade");
      return n;
    });
  }

  [[gnu::noinline]] static void advance(float* __restrict p, const float* __restrict v, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) p[i] += v[i] * time_step;
  }

  void iterate(const Measure& measure) override {
    std::vector<float> p(3 * std::size_t(n)), v(p.size());
    for (std::size_t i = 0; i < v.size(); ++i) v[i] = float(i % 3 + 1);
    measure([&](Stopwatch& timed) {
      timed([&] {
        for (int pass = 0; pass < iterate_passes; ++pass)
          team.slices(n, [&](int, u32 begin, u32 end) { advance(&p[3 * begin], &v[3 * begin], 3 * (end - begin)); });
      });
      for (u32 i = 0; i < n; i += 97) check(p[3 * i + 1] == iterated_y(timed.round()), "positions");
      return u64(n) * iterate_passes;
    });
  }

  void lookup(const Measure& measure) override {
    Units units(n);
    const auto handles = shuffled(fill(units, n));
    const u64 want = lookup_digest(n);
    measure([&](Stopwatch& timed) {
      std::atomic<u64> total{0};
      timed([&] {
        team.slices(n, [&](int, u32 begin, u32 end) {
          u64 sum = 0;
          for (u32 i = begin; i < end; ++i)
            if (units.alive(handles[i])) sum += u32(units.column<Position>()[units.slots[handles[i].index].row].x);
          total += sum;
        });
      });
      check(total == want, "sum");
      return n;
    });
  }

  // Rows are in parent-before-child order and hold their parent's row.
  void propagate(const Measure& measure) override {
    std::vector<Local> local(n);
    std::vector<Global> global(n);
    std::vector<u32> up(n);
    for (u32 i = 0; i < n; ++i) {
      const int k = i % tree_size;
      local[i] = local_of(i), up[i] = k ? i - k + tree_parent[k] : none;
    }
    measure([&](Stopwatch& timed) {
      timed([&] {
        team.slices(n / tree_size, [&](int, u32 begin, u32 end) {
          for (u32 i = begin * tree_size; i < end * tree_size; ++i)
            global[i] = up[i] == none ? to_affine(local[i]) : compose(global[up[i]], local[i]);
        });
      });
      double sum = 0;
      for (const Global& g : global) sum += digest(g);
      check_propagated(sum, n);
      return n;
    });
  }

  [[gnu::noinline]] static void heal(Health* h, u32 count) {
    for (u32 i = 0; i < count; ++i) ++h[i].value;
  }

  // On the calling thread at any thread count, since a fork and join costs as much as this tick.
  void small_tick(const Measure& measure) override {
    alignas(64) Health health[small_entities]{};
    measure([&](Stopwatch& timed) {
      timed([&] {
        for (int tick = 0; tick < small_ticks; ++tick) {
          for (int s = 0; s < small_systems; ++s) heal(health, small_entities);
        }
      });
      check(health[0].value == (timed.round() + 1) * small_ticks * small_systems, "health");
      return small_ticks;
    });
  }
};

}  // namespace
}  // namespace bench::floor

std::unique_ptr<bench::Contender> bench::make_floor(Size size) { return std::make_unique<floor::Driver>(size); }

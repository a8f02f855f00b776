#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

// The components and inputs that every contender is given.
namespace bench {

using u32 = std::uint32_t;
using u64 = std::uint64_t;

struct Position {
  float x, y, z;
};
struct Velocity {
  float x, y, z;
};
struct Health {
  std::int32_t value;
};
struct Burning {
  std::int32_t value;
};
struct Id {
  u32 value;
};
struct Emitter {
  u32 index;
};
struct Local {
  float t[3], q[4], s[3];
};
struct Global {
  float m[3][4];
};

inline constexpr float time_step = 0.5f;
inline constexpr int iterate_passes = 10;
inline constexpr int small_systems = 50, small_entities = 200, small_ticks = 1000;
/// Tock keeps about 30 microseconds of work on the calling thread. The peers do the same for a loop this short over
/// cheap rows, or they would be timed on waking their workers.
inline constexpr u32 most_inline_rows = 20'000;
inline constexpr int tree_size = 10;
inline constexpr int tree_parent[tree_size] = {-1, 0, 0, 0, 1, 1, 2, 2, 3, 3};

constexpr u64 mix(u64 z) {
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9ull;
  z = (z ^ (z >> 27)) * 0x94d049bb133111ebull;
  return z ^ (z >> 31);
}

inline Position position_of(u32 i) { return {float(i & 1023), 0, 0}; }
inline Velocity velocity_of(u32) { return {1, 2, 3}; }
inline Health health_of(u32 i) { return {std::int32_t(i & 127)}; }
inline Position node_position(u32 tree, int node) { return {float(tree & 1023), float(node), 0}; }
inline bool dies(u32 i) { return mix(i) % 2 == 0; }
inline bool burns(u32 i) { return mix(i) % 4 == 0; }
inline bool moves(u32 i, int round) { return mix(u64(i) + u64(round)) % 4 == 0; }
inline u32 new_parent(u32 i, int round, u32 parents) { return u32(mix(u64(i) * 31 + u64(round)) % parents); }

inline void integrate(Position& p, const Velocity& v) {
  p.x += v.x * time_step;
  p.y += v.y * time_step;
  p.z += v.z * time_step;
}

inline Local local_of(u32 i) { return {{float(i & 15), 2, 3}, {0, 0.6f, 0, 0.8f}, {1, 1.5f, 0.5f}}; }

inline Global to_affine(const Local& l) {
  const float x = l.q[0], y = l.q[1], z = l.q[2], w = l.q[3];
  return {{{(1 - 2 * (y * y + z * z)) * l.s[0], 2 * (x * y - z * w) * l.s[1], 2 * (x * z + y * w) * l.s[2], l.t[0]},
           {2 * (x * y + z * w) * l.s[0], (1 - 2 * (x * x + z * z)) * l.s[1], 2 * (y * z - x * w) * l.s[2], l.t[1]},
           {2 * (x * z - y * w) * l.s[0], 2 * (y * z + x * w) * l.s[1], (1 - 2 * (x * x + y * y)) * l.s[2], l.t[2]}}};
}

[[gnu::always_inline]] inline Global compose(const Global& a, const Local& local) {
  const Global b = to_affine(local);
  constexpr float last_row[4] = {0, 0, 0, 1};
  Global out;
  for (int r = 0; r < 3; ++r)
    for (int c = 0; c < 4; ++c)
      out.m[r][c] = a.m[r][0] * b.m[0][c] + a.m[r][1] * b.m[1][c] + a.m[r][2] * b.m[2][c] + a.m[r][3] * last_row[c];
  return out;
}

// What each workload must end with.

inline void check(bool ok, const char* what) {
  if (!ok) throw std::runtime_error{std::string{"wrong result: "} + what};
}

template <class F>
u64 sum_over(u32 n, F f) {
  u64 sum = 0;
  for (u32 i = 0; i < n; ++i) sum += u64(f(i));
  return sum;
}

inline u64 digest(const Position& p, const Velocity& v, const Health& h) { return u64(p.x) + u64(v.z) + u64(h.value); }
inline u64 spawn_digest(u32 n) {
  return sum_over(n, [](u32 i) { return digest(position_of(i), velocity_of(i), health_of(i)); });
}
inline u64 survivor_digest(u32 n) {
  return sum_over(n, [](u32 i) { return dies(i) ? 0 : i + 1; });
}
inline u64 lookup_digest(u32 n) {
  return sum_over(n, [](u32 i) { return position_of(i).x; });
}
inline float iterated_y(int round) { return float((round + 1) * iterate_passes); }
inline bool is_tree_edge(const Position& child, const Position& parent) {
  return child.x == parent.x && tree_parent[int(child.y)] == int(parent.y);
}
inline double digest(const Global& g) { return double(g.m[0][3]) + g.m[1][3] + g.m[2][3] + g.m[0][0]; }

inline void check_propagated(double sum, u32 n) {
  double want = 0;
  Global g[tree_size];
  for (u32 i = 0; i < n; ++i) {
    const u32 k = i % tree_size;
    g[k] = k ? compose(g[tree_parent[k]], local_of(i)) : to_affine(local_of(i));
    want += digest(g[k]);
  }
  check(std::abs(sum - want) <= 1e-6 * std::abs(want), "global transforms");
}

// Which parent every child of the reparent workload should have.
struct ReparentModel {
  u32 parents;
  std::vector<u32> parent_of;
  explicit ReparentModel(u32 n) : parents(n / 100), parent_of(n) {
    for (u32 i = 0; i < n; ++i) parent_of[i] = i % parents;
  }
  /// Returns the number of commands.
  u64 advance(int round) {
    return sum_over(u32(parent_of.size()), [&](u32 i) {
      if (moves(i, round)) parent_of[i] = new_parent(i, round, parents);
      return moves(i, round);
    });
  }
};

template <class T>
std::vector<T> shuffled(std::vector<T> v) {
  for (std::size_t i = v.size(); i > 1; --i) std::swap(v[i - 1], v[mix(i) % i]);
  return v;
}

}  // namespace bench

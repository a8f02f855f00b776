// The mixed workloads are written once, in `workloads/`, against a thin adapter for each library. `tock/`, `entt/` and
// `flecs/` hold the adapters, and compile the workloads for them. `tables.cpp` lists the workloads with their goals.
#pragma once

#include <cstdint>
#include <memory>

/// An adapter must cost nothing, even in a build without optimisation.
#define TOCK_BENCH_INLINE [[gnu::always_inline]] inline

namespace bench::mixed {

using u32 = std::uint32_t;
using u64 = std::uint64_t;

/// How many entities most workloads have.
inline constexpr u32 population = 100'000;

/// Chooses among workloads that share a class.
enum class Variant {
  none,
  // Direct
  create,
  destroy,
  remove_add,
  get_three,
  // FiveKinds
  interleaved,
  apart,
  // Statuses
  own,
  scattered,
  // Heavy
  wide_toggle,
  wide_sparse_toggle,
  wide_respawn,
  string_toggle,
  string_respawn,
  // SmallTables
  one_system,
  many_systems,
  many_systems_with_spawn,
};

struct Setup {
  Variant variant = Variant::none;
  u32 count = 0;  ///< Each workload that takes a count says of what.
  u32 seed = 0;
  int threads = 1;
};

/// One workload on one library.
class Scenario {
 public:
  Scenario() = default;
  Scenario(const Scenario&) = delete;
  Scenario& operator=(const Scenario&) = delete;
  virtual ~Scenario() = default;

  /// Runs before each round, and is not timed.
  virtual void prepare() {}
  virtual void run() = 0;
  /// A hash of the state that ignores ids and row order, and so is equal between libraries.
  virtual u64 digest() = 0;

  u32 round = 0;  ///< The first round is 1.
  u32 items = 1;  ///< A round's time is divided by this.
};

/// Lets the tables name a scenario without seeing its code or any library's headers.
template <class ScenarioType>
struct Factory {
  static std::unique_ptr<Scenario> make(const Setup& setup);
};

class TockWorld;
class EnttWorld;
class FlecsQueue;
class FlecsVectors;
template <class QueueType>
class FlecsWorld;

template <class World>
class Direct;
template <class World>
class SevenSystems;
template <class World>
class SpawnThenInsert;
template <class World>
class FiveKinds;
template <class World>
class HookRecords;
template <class World>
class Statuses;
template <class World>
class Heavy;
template <class World>
class Changes;
template <class World>
class Inboxes;
template <class World>
class Rollback;
template <class World>
class SmallTables;
template <class World>
class Seeded;

}  // namespace bench::mixed

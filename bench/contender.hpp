#pragma once

#include "inputs.hpp"

#include <chrono>
#include <functional>
#include <memory>

namespace bench {

/// Adds up the timed parts of one round.
class Stopwatch {
 public:
  explicit Stopwatch(int round) : round_{round} {}

  template <class Part>
  void operator()(const Part& part) {
    const auto start = std::chrono::steady_clock::now();
    part();
    nanoseconds_ += std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
  }

  /// Counts from zero for each contender.
  [[nodiscard]] int round() const { return round_; }
  [[nodiscard]] double nanoseconds() const { return nanoseconds_; }

 private:
  int round_;
  double nanoseconds_ = 0;
};

/// Sets up, runs the timed parts, checks the result, and returns the number of items.
using Round = std::function<u64(Stopwatch&)>;

/// Runs a round many times before it returns, so a workload can keep its state in local variables.
using Measure = std::function<void(const Round&)>;

struct Size {
  u32 entities;
  int threads;
  u64 most_alive;  ///< At any one time, with the entities that only set the workload up.
};

/// One library's version of each workload. An object runs one workload, once. `docs/performance.md` describes them.
class Contender {
 public:
  Contender() = default;
  Contender(const Contender&) = delete;
  Contender& operator=(const Contender&) = delete;
  virtual ~Contender() = default;

  /// Rounds run inside this.
  virtual void with_threads(const std::function<void()>& work) { work(); }

  virtual void spawn(const Measure& measure) = 0;
  virtual void despawn(const Measure& measure) = 0;
  virtual void toggle(const Measure& measure) = 0;
  virtual void spawn_tree(const Measure& measure) = 0;
  virtual void despawn_tree(const Measure& measure) = 0;
  virtual void reparent(const Measure& measure) = 0;
  virtual void wide(const Measure& measure) = 0;
  virtual void deep(const Measure& measure) = 0;
  virtual void iterate(const Measure& measure) = 0;
  virtual void lookup(const Measure& measure) = 0;
  virtual void propagate(const Measure& measure) = 0;
  virtual void small_tick(const Measure& measure) = 0;

  // For a library that has another way to do these.
  virtual void bulk_spawn(const Measure& measure) { spawn(measure); }
  virtual void toggle_sparse(const Measure& measure) { toggle(measure); }
  virtual void lookup_span(const Measure& measure) { lookup(measure); }
};

std::unique_ptr<Contender> make_tock(Size size);
std::unique_ptr<Contender> make_floor(Size size);
std::unique_ptr<Contender> make_entt(Size size);
std::unique_ptr<Contender> make_flecs(Size size);

}  // namespace bench

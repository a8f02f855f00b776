// How the demo's tick gains from a second core, and what more cores could give.
#include "contender.hpp"
#include "demo.hpp"
#include "results.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace bench {
namespace {

constexpr u32 population = 1'000'000;

void two_threads() {
  constexpr int ticks = 3;
  Battle one{population, tock::Executor{1}};
  Battle two{population, tock::Executor{2}};
  results().push_back(by_turns(
      "demo_on_two_threads", double{ticks} * population, [&] { two.play(ticks); }, "one thread",
      [&] { one.play(ticks); }, 1 / 1.7));
  check(one.world.checksum().value() == two.world.checksum().value(), "battles");
}

/// Runs every job on the calling thread, and works out how long each parallel loop would take on more cores, if handing
/// out a job cost nothing and no core slowed another.
class Projector final : public tock::JobSystem {
 public:
  static constexpr std::size_t unlimited = 4096;

  [[nodiscard]] std::size_t thread_count() const noexcept override { return 16; }

  void run(std::size_t count, const Job& job) override {
    Samples durations(count);
    for (std::size_t index = 0; index < count; ++index) {
      Stopwatch timed{0};
      timed([&] { job(index, 0); });
      durations[index] = timed.nanoseconds();
    }
    for (auto& [cores, total] : in_loops) {
      Samples busy(std::min(cores, count));
      for (const double duration : durations) *std::ranges::min_element(busy) += duration;
      total += std::ranges::max(busy);
    }
  }

  std::map<std::size_t, double> in_loops;  ///< By the number of cores.
};

void projection() {
  constexpr int ticks = 40;
  auto owned = std::make_unique<Projector>();
  std::map<std::size_t, double>& in_loops = owned->in_loops;
  Battle battle{population, tock::Executor{std::move(owned)}};
  in_loops = {{1, 0}, {8, 0}, {16, 0}, {Projector::unlimited, 0}};
  Stopwatch timed{0};
  timed([&] { battle.play(ticks); });

  const double whole = timed.nanoseconds();
  const double serial = whole - in_loops[1];
  results().push_back(Result::plain("demo_tick", "ms", whole / ticks / 1e6, {}));
  results().push_back(Result::plain("demo_serial_share", "%", 100 * serial / whole, 10));
  results().push_back(
      Result::plain("demo_critical_path", "ms", (serial + in_loops[Projector::unlimited]) / ticks / 1e6, {}));
  for (const std::size_t cores : {8U, 16U})
    results().push_back(Result::plain("demo_projected/cores:" + std::to_string(cores), "x faster",
                                      whole / (serial + in_loops[cores]), {}));
}

}  // namespace

void register_scaling_benchmarks() {
  add_benchmark("demo_on_two_threads", &two_threads);
  add_benchmark("demo_projected", &projection);
}

}  // namespace bench

#include "game/benchmarks.hpp"
#include "options.hpp"
#include "results.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <exception>
#include <iostream>
#include <string>
#include <vector>

namespace {

/// The results come at the end, beside their goals. Until then, this shows where the run is.
class ProgressReporter final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    std::cerr << "measured " << runs.front().run_name.function_name << '\n';
  }
};

int run(const std::vector<char*>& all_arguments) {
  std::vector<char*> arguments = bench::parse_options(all_arguments);
  const bench::Options& options = bench::options();
  int count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) return 2;

  bench::register_workloads();
  bench::register_state_benchmarks();
  bench::register_churn_benchmarks();
  bench::register_footprint_benchmarks();
  bench::register_scaling_benchmarks();
  bench::game::register_benchmarks();
  bench::mixed::register_workloads();
  ProgressReporter progress;
  if (benchmark::RunSpecifiedBenchmarks(&progress) == 0) return 2;
  benchmark::Shutdown();
  bench::sum_up_workloads();
  bench::mixed::sum_up_workloads();

  std::vector<std::string> absent;
  if (!TOCK_BENCH_ENTT) absent.emplace_back("EnTT");
  if (!TOCK_BENCH_FLECS) absent.emplace_back("flecs");
  if (options.json) {
    bench::print_json(absent);
  } else {
    bench::print_table(absent);
  }
  if (!options.chart.empty()) bench::write_chart(options.chart);
  return options.check && std::ranges::any_of(bench::results(), &bench::Result::is_missed) ? 1 : 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run({argv, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}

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

int run(std::vector<char*> arguments) {
  const auto take_flag = [&arguments](std::string_view flag) { return std::erase(arguments, flag) != 0; };
  const bool check = take_flag("--check");
  const bool json = take_flag("--json");
  std::string chart;
  std::erase_if(arguments, [&chart](std::string_view argument) {
    return argument.starts_with("--chart=") && !(chart = argument.substr(argument.find('=') + 1)).empty();
  });
  int count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) return 2;

  bench::register_workloads();
  bench::register_state_benchmarks();
  bench::register_footprint_benchmarks();
  bench::register_scaling_benchmarks();
  ProgressReporter progress;
  if (benchmark::RunSpecifiedBenchmarks(&progress) == 0) return 2;
  benchmark::Shutdown();
  bench::sum_up_workloads();

  std::vector<std::string> absent;
  if (!TOCK_BENCH_ENTT) absent.emplace_back("EnTT");
  if (!TOCK_BENCH_FLECS) absent.emplace_back("flecs");
  json ? bench::print_json(absent) : bench::print_table(absent);
  if (!chart.empty()) bench::write_chart(chart);
  return check && std::ranges::any_of(bench::results(), &bench::Result::is_missed) ? 1 : 0;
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

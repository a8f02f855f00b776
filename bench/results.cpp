#include "results.hpp"

#include "contender.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdio>
#include <utility>

namespace bench {
namespace {

/// The median of three runs, after one that warms the caches.
double nanoseconds_of(const PartlyTimed& work) {
  Stopwatch warming{0};
  work(warming);
  Samples times;
  for (int round = 0; round < 3; ++round) {
    Stopwatch timed{round};
    work(timed);
    times.push_back(timed.nanoseconds());
  }
  return median(times);
}

}  // namespace

double median(Samples values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

Result Result::of(std::string name, std::string baseline, const Samples& tock, const Samples& other,
                  std::optional<double> goal) {
  Samples ratios(tock.size());
  std::ranges::transform(tock, other, ratios.begin(), std::divides<>{});
  return {std::move(name),          std::move(baseline),      "ns", median(tock), median(other), median(ratios),
          std::ranges::min(ratios), std::ranges::max(ratios), goal};
}

Result Result::plain(std::string name, std::string unit, double figure, std::optional<double> goal) {
  return {std::move(name), "", std::move(unit), figure, 0, figure, figure, figure, goal};
}

Result Result::alone(std::string name, const std::string& contender, const Samples& times) {
  if (contender != "Tock") name += " (" + contender + ')';
  return plain(std::move(name), "ns", median(times), std::nullopt);
}

std::vector<Result>& results() {
  static std::vector<Result> all;
  return all;
}

std::vector<PeerFailure>& peer_failures() {
  static std::vector<PeerFailure> all;
  return all;
}

Result by_turns(std::string name, double items, const Task& tock, std::string baseline, const Task& other,
                std::optional<double> goal) {
  return rounds_by_turns(std::move(name), items, wholly_timed(tock), std::move(baseline), wholly_timed(other), goal);
}

PartlyTimed wholly_timed(Task task) {
  return [task = std::move(task)](Stopwatch& timed) { timed(task); };
}

Result rounds_by_turns(std::string name, double items, const PartlyTimed& tock, std::string baseline,
                       const PartlyTimed& other, std::optional<double> goal) {
  Samples own;
  Samples others;
  for (int turn = 0; turn < turns; ++turn) {
    own.push_back(nanoseconds_of(tock) / items);
    others.push_back(nanoseconds_of(other) / items);
  }
  return Result::of(std::move(name), std::move(baseline), own, others, goal);
}

void add_benchmark(const std::string& name, std::function<void()> run) {
  const auto once = [run = std::move(run)](benchmark::State& state) {
    const std::size_t first = results().size();
    while (state.KeepRunning()) run();
    for (std::size_t i = first; i < results().size(); ++i)
      state.counters[results()[i].name + ' ' + results()[i].baseline] = results()[i].value;
  };
  benchmark::RegisterBenchmark(name.c_str(), once)->Iterations(1);
}

void print_table(const std::vector<std::string>& absent_peers) {
  std::printf("%-38s %10s %-8s %-14s %10s %6s %13s %6s\n", "", "Tock", "", "baseline", "", "ratio", "range", "goal");
  for (const Result& result : results()) {
    std::printf("%-38s %10.2f %-8s ", result.name.c_str(), result.tock, result.unit.c_str());
    if (result.baseline.empty()) {
      std::printf("%46s", "");
    } else {
      std::printf("%-14s %10.2f %6.2f %5.2f - %5.2f", result.baseline.c_str(), result.other, result.value, result.least,
                  result.most);
    }
    if (result.goal) std::printf(" %6.2f %s", *result.goal, result.is_missed() ? "MISSED" : "met");
    std::printf("\n");
  }
  for (const PeerFailure& failure : peer_failures())
    std::printf("%-38s %19s %s %s\n", failure.name.c_str(), "", failure.baseline.c_str(), failure.reason.c_str());
  std::printf("\n%td of %td goals missed\n", std::ranges::count_if(results(), &Result::is_missed),
              std::ranges::count_if(results(), [](const Result& result) { return result.goal.has_value(); }));
  for (const std::string& peer : absent_peers)
    std::printf("%s is absent, so the goals that name it are not measured\n", peer.c_str());
}

// Every name here is the benchmarks' own, so none needs escaping.
void print_json(const std::vector<std::string>& absent_peers) {
  std::printf(R"({"absent":[)");
  for (const std::string& peer : absent_peers)
    std::printf(R"(%s"%s")", &peer == absent_peers.data() ? "" : ",", peer.c_str());
  std::printf(R"(],"peer_failures":[)");
  for (const PeerFailure& failure : peer_failures()) {
    std::printf(R"(%s{"name":"%s","baseline":"%s","reason":"%s"})", &failure == peer_failures().data() ? "" : ",",
                failure.name.c_str(), failure.baseline.c_str(), failure.reason.c_str());
  }
  std::printf(R"(],"results":[)");
  for (const Result& result : results()) {
    std::printf(R"(%s{"name":"%s","baseline":"%s","unit":"%s","tock":%g,"other":%g,"value":%g,"least":%g,"most":%g,)"
                R"("goal":%s,"missed":%s})",
                &result == results().data() ? "\n" : ",\n", result.name.c_str(), result.baseline.c_str(),
                result.unit.c_str(), result.tock, result.other, result.value, result.least, result.most,
                result.goal ? std::to_string(*result.goal).c_str() : "null", result.is_missed() ? "true" : "false");
  }
  std::printf("\n]}\n");
}

}  // namespace bench

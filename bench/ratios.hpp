#pragma once

#include <benchmark/benchmark.h>

#include <algorithm>
#include <functional>
#include <vector>

namespace bench {

/// How often each side of a comparison is measured.
inline constexpr int turns = 7;

inline double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

/// Of measurements that were taken by turns.
inline void report_ratios(const std::vector<double>& tock, const std::vector<double>& baseline,
                          benchmark::State& state) {
  std::vector<double> ratios(tock.size());
  std::ranges::transform(tock, baseline, ratios.begin(), std::divides<>{});
  state.counters["ratio"] = median(ratios);
  state.counters["ratio_min"] = std::ranges::min(ratios);
  state.counters["ratio_max"] = std::ranges::max(ratios);
}

/// Snapshots, checksums and recording, each against its own baseline.
void register_state_benchmarks();

}  // namespace bench

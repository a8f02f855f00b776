#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace bench {

/// How often each side of a comparison is measured.
inline constexpr int turns = 7;

using Samples = std::vector<double>;
[[nodiscard]] double median(Samples values);

/// One figure of Tock's beside a baseline's, and the most that it may be.
struct Result {
  /// Of samples that were taken by turns.
  [[nodiscard]] static Result of(std::string name, std::string baseline, const Samples& tock, const Samples& other,
                                 std::optional<double> goal);
  /// A figure that is held against its goal as it is.
  [[nodiscard]] static Result plain(std::string name, std::string unit, double figure, std::optional<double> goal);
  /// The time of a contender that ran without the others.
  [[nodiscard]] static Result alone(std::string name, const std::string& contender, const Samples& times);

  [[nodiscard]] bool is_missed() const { return goal && value > *goal; }

  std::string name;
  std::string baseline;  ///< Empty if the value is no ratio.
  std::string unit = "ns";
  double tock = 0;
  double other = 0;
  double value = 0;  ///< The median ratio of neighbouring turns.
  double least = 0;
  double most = 0;
  std::optional<double> goal{};
};

/// All that has been measured so far.
[[nodiscard]] std::vector<Result>& results();

/// A peer that could not finish a workload, and so has no figure for it.
struct PeerFailure {
  std::string name;
  std::string baseline;
  std::string reason;
};
[[nodiscard]] std::vector<PeerFailure>& peer_failures();

void print_table(const std::vector<std::string>& absent_peers);
void print_json(const std::vector<std::string>& absent_peers);

/// An SVG of the workloads against EnTT.
void write_chart(const std::string& path);

/// Registers a benchmark that takes its own turns, and adds to `results`.
void add_benchmark(const std::string& name, std::function<void()> run);

using Task = std::function<void()>;
/// Times the two by turns, in nanoseconds for each item.
[[nodiscard]] Result by_turns(std::string name, double items, const Task& tock, std::string baseline, const Task& other,
                              std::optional<double> goal);

class Stopwatch;
/// One round of work, which gives the parts that count to the stopwatch.
using PartlyTimed = std::function<void(Stopwatch&)>;
/// Like `by_turns`, for work that has to be set up or checked in each round.
[[nodiscard]] Result rounds_by_turns(std::string name, double items, const PartlyTimed& tock, std::string baseline,
                                     const PartlyTimed& other, std::optional<double> goal);

/// A round that is timed from start to end.
[[nodiscard]] PartlyTimed wholly_timed(Task task);

void register_workloads();
/// The goals that follow from several workloads' results.
void sum_up_workloads();
void register_state_benchmarks();
void register_churn_benchmarks();
void register_footprint_benchmarks();
void register_scaling_benchmarks();

namespace mixed {
/// Call this last, since these workloads change the settings of `malloc` for all that runs after them.
void register_workloads();
/// The geometric means of the tables that were measured whole.
void sum_up_workloads();
}  // namespace mixed

}  // namespace bench

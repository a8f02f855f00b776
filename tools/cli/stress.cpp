#include "progress.hpp"
#include "report.hpp"
#include "stress/describe.hpp"
#include "stress/generate.hpp"
#include "stress/isolate.hpp"
#include "stress/shrink.hpp"
#include "stress/trial.hpp"
#include "subcommands.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <chrono>
#include <filesystem>
#include <iostream>
#include <numeric>
#include <random>

namespace tock::program {
namespace {

using namespace tock::stress;

class Timer {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>{std::chrono::steady_clock::now() - start_}.count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

class ScratchFolder {
 public:
  ScratchFolder() {
    do {
      path = std::filesystem::temp_directory_path() / ("tock-stress-" + std::to_string(std::random_device{}()));
    } while (!std::filesystem::create_directory(path));
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }

  std::filesystem::path path;
};

/// Adds the least of a failing scenario that still fails.
void add_shrunk(Json& failure, const Scenario& whole, const Setting& setting, const Judge& judge) {
  constexpr double most_seconds = 30;
  std::string last_failure = failure["what"];
  Progress progress;
  const auto still_fails = [&](const Scenario& candidate) {
    progress.show(fmt::format("seed {} fails, shrinking it: {} commands", whole.seed, candidate.commands.size()));
    const Verdict verdict = isolate([&] { return judge(candidate, setting); }, true);
    if (!verdict.failure.empty()) last_failure = verdict.failure;
    return !verdict.failure.empty();
  };
  const Scenario shrunk = shrink(whole, still_fails, [timer = Timer{}] { return timer.seconds() > most_seconds; });
  failure["shrunk"] = {{"what", last_failure},
                       {"from", whole.commands.size()},
                       {"to", shrunk.commands.size()},
                       {"scenario", describe(shrunk)}};
  if (const std::optional<std::string> script = as_script(shrunk)) failure["script"] = *script;
}

template <class Names, class Counts>
Json tally(const Names& names, const Counts& counts, std::size_t first, std::size_t end) {
  Json object = Json::object();
  for (std::size_t i = first; i < end; ++i) object[std::string{names[i]}] = counts[i];
  return object;
}

Json summary_of(const Coverage& coverage, double seconds) {
  constexpr auto first_rejection = static_cast<std::size_t>(What::stale_entity);
  return {
      {"scenarios", coverage.scenarios},
      {"runs", coverage.runs},
      {"applied", coverage.applied},
      {"seconds", seconds},
      {"commands", tally(verb_names, coverage.commands, 0, verb_names.size())},
      {"hooks", tally(what_names, coverage.happenings, 0, first_rejection)},
      {"rejected", tally(what_names, coverage.happenings, first_rejection, static_cast<std::size_t>(What::unforeseen))},
      {"deepest_cascade", coverage.deepest_cascade},
      {"largest_cascade", coverage.largest_cascade},
      {"faults", tally(fault_names, coverage.faults, 0, fault_names.size())},
      {"checksum", hex(coverage.checksum)}};
}

void print_summary(const Coverage& coverage, const Json& summary) {
  std::cout << fmt::format("{} scenarios passed in {:.1f} s, in {} runs that applied {} commands\n", coverage.scenarios,
                           summary["seconds"].get<double>(), coverage.runs, coverage.applied);
  for (const char* key : {"commands", "hooks", "rejected", "faults"}) {
    std::vector<std::string> counts;
    for (const auto& [name, count] : summary[key].items()) counts.push_back(count.dump() + ' ' + name);
    std::cout << fmt::format("{:10}{}\n", key, fmt::join(counts, ", "));
  }
  std::cout << fmt::format("cascades  {} deep, {} entities\nchecksum  {}\n", coverage.deepest_cascade,
                           coverage.largest_cascade, hex(coverage.checksum));
}

std::string text_in(const Json& value) { return value.get<std::string>(); }

void print_shrunk(const Json& failure) {
  constexpr int most_commands = 200;
  const Json& shrunk = failure["shrunk"];
  std::cout << fmt::format("\nShrunk from {} commands to {}: {}\n\n", shrunk["from"].dump(), shrunk["to"].dump(),
                           text_in(shrunk["what"]));
  if (shrunk["to"] > most_commands) return print_line("That is too long to print here. The JSON has it.");
  std::cout << text_in(shrunk["scenario"]);
  if (failure["script"].is_string())
    std::cout << "\nAs a script for tock apply, which has no lanes, batches or faults:\n\n"
              << text_in(failure["script"]);
}

}  // namespace

int stress(const StressOptions& options, const Judge& judge) {
  const ScratchFolder folder;
  const Setting setting{options.threads, folder.path.string()};
  const std::optional<std::uint64_t> seconds = options.scenarios ? options.seconds : options.seconds.value_or(10);
  const Timer timer;
  Coverage coverage;
  Verdict verdict;
  std::uint64_t seed = options.seed + (options.shard + options.shards - options.seed % options.shards) % options.shards;
  for (Progress progress;; seed += options.shards) {
    progress.show(fmt::format("seed {}, {:.0f} s, {} scenarios, {} commands", seed, timer.seconds(), coverage.scenarios,
                              coverage.applied));
    verdict = isolate([&] { return judge(generate(seed), setting); }, false);
    if (!verdict.failure.empty()) break;
    coverage.add(verdict.coverage);
    if (coverage.scenarios == options.scenarios || (seconds && timer.seconds() >= static_cast<double>(*seconds))) break;
  }

  Json summary = summary_of(coverage, timer.seconds());
  Json& failure = summary["failure"];
  if (!options.json) print_summary(coverage, summary);
  if (!verdict.failure.empty()) {
    const std::string command = fmt::format("tock stress --seed {} --scenarios 1 --threads {}", seed, setting.threads);
    failure = {
        {"seed", seed}, {"what", verdict.failure}, {"reproduce", command}, {"shrunk", nullptr}, {"script", nullptr}};
    if (!options.json)
      std::cout << fmt::format("\nSeed {} FAILS: {}\nReproduce it with: {}\n", seed, verdict.failure, command);
    if (!options.no_shrink) add_shrunk(failure, generate(seed), setting, judge);
    if (!options.no_shrink && !options.json) print_shrunk(failure);
  }
  if (options.json) std::cout << dump(summary) << '\n';
  return verdict.failure.empty() ? success : differs_or_damaged;
}

int stress(const StressOptions& options) { return stress(options, &put_on_trial); }

}  // namespace tock::program

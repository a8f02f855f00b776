#include "cli/subcommands.hpp"
#include "script/result.hpp"
#include "script/script.hpp"
#include "stress/describe.hpp"
#include "stress/finding.hpp"
#include "stress/generate.hpp"
#include "stress/isolate.hpp"
#include "stress/trial.hpp"
#include "support/common.hpp"
#include "support/output.hpp"

#include <algorithm>
#include <csignal>
#include <sstream>

namespace test {
namespace {

namespace stress = tock::stress;

/// Finds fault with an engine that rejects a cycle, as if that were a bug.
stress::Coverage mind_cycles(const stress::Scenario& scenario, const stress::Setting& /*setting*/) {
  stress::Model model{scenario};
  for (std::uint32_t tick = 0; tick < scenario.ticks; ++tick) {
    model.play_tick(scenario.commands_in(tick));
    stress::expect(std::ranges::count(model.trace, stress::What::cycle, &stress::Happening::what) == 0, "a cycle");
  }
  return {.scenarios = 1};
}

TEST_CASE("a failing scenario is shrunk, and printed with its command and as a script") {
  const CapturedOutput output;
  const int status = tock::program::stress({.seed = 1, .seconds = {}, .scenarios = 20, .json = true}, &mind_cycles);
  const auto failure = tock::script::Json::parse(output.text()).at("failure");
  CHECK(status == 1);
  CHECK(failure.at("what") == "a cycle");
  CHECK(failure.at("reproduce") == "tock stress --seed " + failure.at("seed").dump() + " --scenarios 1 --threads 4");
  CHECK(failure.at("shrunk").at("from") > 50);
  CHECK(failure.at("shrunk").at("to") <= 4);

  std::istringstream text{failure.at("script").get<std::string>()};
  const tock::script::Script script{text};
  CHECK(script.rejected().at(0).code == ErrorCode::cycle);
}

TEST_CASE("shards split the seeds between them") {
  const auto name_seed = [](const stress::Scenario& scenario, const stress::Setting& /*setting*/) {
    return stress::Coverage{.scenarios = 1, .checksum = std::uint64_t{1} << scenario.seed};
  };
  const auto seeds_of = [&](std::uint64_t shard) {
    const CapturedOutput output;
    tock::program::stress({.seed = 4, .seconds = {}, .scenarios = 2, .shard = shard, .shards = 3, .json = true},
                          name_seed);
    return std::stoul(tock::script::Json::parse(output.text()).at("checksum").get<std::string>(), nullptr, 16);
  };
  CHECK(seeds_of(1) == (1U << 4U | 1U << 7U));
  CHECK(seeds_of(2) == (1U << 5U | 1U << 8U));
  CHECK(seeds_of(3) == (1U << 6U | 1U << 9U));
  CHECK(seeds_of(0) == seeds_of(3));
}

#if defined(__unix__)
TEST_CASE("a scenario that crashes is a failure like any other") {
  const auto crash = [] { return std::raise(SIGKILL), stress::Coverage{}; };
  CHECK(contains(stress::isolate(crash, true).failure, "it crashed"));
}
#endif

}  // namespace
}  // namespace test

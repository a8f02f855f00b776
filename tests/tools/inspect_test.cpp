#include "cli/subcommands.hpp"
#include "support/game.hpp"
#include "support/output.hpp"

namespace test {
namespace {

TEST_CASE("inspect shows the inputs of the tick that did not end") {
  const Folder folder;
  Game game;
  game.schedule.add("copy the log", [&](tock::EventReader<Order> orders) {
    if (!orders.empty()) write_file(folder / "crashed", read_file(folder / "log"));
  });
  record(game, folder / "log", 2, {.inputs_only = true});

  tock::program::LogOptions options;
  options.file = folder / "crashed";
  options.tick = GENERATE(std::optional<std::uint64_t>{}, std::optional<std::uint64_t>{2});
  options.json = GENERATE(false, true);
  const CapturedOutput output;
  const int status = tock::program::inspect(options);
  const std::string text = output.text();
  CHECK(status == tock::program::differs_or_damaged);
  CHECK(contains(text, R"({"Order":{"strength":1}})"));
  CHECK(contains(text, "tick 2 did not end"));
}

}  // namespace
}  // namespace test

#include <tock/commands/executor.hpp>
#include <tock/core/version.hpp>

#include "subcommands.hpp"

#include <CLI/CLI.hpp>

#include <charconv>
#include <exception>
#include <iostream>
#include <limits>
#include <new>
#include <string>

namespace tock::program {
namespace {

/// Decimal digits only. Left alone, CLI11 reads -1 as a huge unsigned number and 010 as eight.
CLI::Validator whole_number(std::uint64_t least, std::uint64_t most = std::numeric_limits<std::uint64_t>::max()) {
  const auto check = [least, most](std::string& text) -> std::string {
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc{} || end != text.data() + text.size() || number < least || number > most) {
      return "must be a whole number from " + std::to_string(least) + " to " + std::to_string(most);
    }
    text = std::to_string(number);
    return {};
  };
  return {check, ""};
}

int run(int argc, char** argv) {
  CLI::App app{"Tools for Tock, a deterministic parallel entity-component-system library.", "tock"};
  app.set_version_flag("--version", "tock " + std::string{version});
  app.require_subcommand(0, 1);

  ApplyOptions apply_options;
  CLI::App* const apply_command = app.add_subcommand("apply", "Run a command script and print the world that it makes");
  apply_command->add_option("FILE", apply_options.file, "A script in JSON Lines, or - for standard input")->required();
  apply_command->add_flag("--json", apply_options.json, "Print the result as JSON");

  DemoOptions demo_options;
  CLI::App* const demo_command = app.add_subcommand("demo", "Play a headless space battle and print its checksum");
  const auto add_number = [&](const char* name, auto& value, const char* meaning, const CLI::Validator& range) {
    return demo_command->add_option(name, value, meaning)->transform(range)->type_name("N");
  };
  add_number("--entities", demo_options.entities, "The population to hold", whole_number(1, 10'000'000))
      ->capture_default_str();
  add_number("--ticks", demo_options.ticks, "How long to play", whole_number(0))->capture_default_str();
  add_number("--threads", demo_options.threads, "One for each core, unless given",
             whole_number(1, Executor::max_threads));
  add_number("--seed", demo_options.seed, "The world's seed", whole_number(0))->capture_default_str();
  demo_command->add_flag("--json", demo_options.json, "Print the result as JSON");

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? success : unusable;
  }
  if (apply_command->parsed()) return apply(apply_options);
  if (demo_command->parsed()) return demo(demo_options);
  std::cerr << app.help();
  return unusable;
}

}  // namespace
}  // namespace tock::program

int main(int argc, char** argv) {
  try {
    std::ios::sync_with_stdio(false);
    const int status = tock::program::run(argc, argv);
    if (std::cout.flush()) return status;
    std::cerr << "tock: the output could not be written\n";
  } catch (const std::bad_alloc&) {
    std::cerr << "tock: out of memory\n";
  } catch (const std::exception& error) {
    std::cerr << "tock: " << error.what() << '\n';
  }
  return tock::program::unusable;
}

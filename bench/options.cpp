#include "options.hpp"

#include <algorithm>
#include <charconv>
#include <stdexcept>
#include <string_view>

namespace bench {
namespace {

Options parsed_options;

template <class Integer>
std::optional<Integer> parse_integer(std::string_view text) {
  Integer value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

int parse_iterations(std::string_view text) {
  const std::optional<int> count = parse_integer<int>(text);
  if (!count || *count < 1) throw std::invalid_argument{"--iterations takes a positive integer"};
  return *count;
}

std::vector<std::uint32_t> parse_seeds(std::string_view text) {
  std::vector<std::uint32_t> seeds;
  for (std::size_t begin = 0; begin <= text.size();) {
    const std::size_t end = std::min(text.find(',', begin), text.size());
    const auto seed = parse_integer<std::uint32_t>(text.substr(begin, end - begin));
    if (!seed) throw std::invalid_argument{"--seeds takes unsigned 32-bit integers with commas between them"};
    seeds.push_back(*seed);
    begin = end + 1;
  }
  return seeds;
}

Library parse_library(std::string_view name) {
  if (name == "tock") return Library::tock;
  if (name == "floor") return Library::floor;
  if (TOCK_BENCH_ENTT && name == "entt") return Library::entt;
  if (TOCK_BENCH_FLECS && name == "flecs") return Library::flecs;
  if (TOCK_BENCH_FLECS && name == "flecs-queue") return Library::flecs_queue;
  throw std::invalid_argument{"--only takes tock or floor, or entt, flecs or flecs-queue if the build found them"};
}

}  // namespace

const Options& options() { return parsed_options; }

std::vector<char*> parse_options(const std::vector<char*>& arguments) {
  std::vector<char*> others;
  for (char* const argument : arguments) {
    const std::string_view text = argument;
    const std::string_view value = text.substr(text.find('=') + 1);
    if (text == "--check") {
      parsed_options.check = true;
    } else if (text == "--json") {
      parsed_options.json = true;
    } else if (text.starts_with("--chart=") && !value.empty()) {
      parsed_options.chart = value;
    } else if (text.starts_with("--only=")) {
      parsed_options.only = parse_library(value);
    } else if (text.starts_with("--iterations=")) {
      parsed_options.iterations = parse_iterations(value);
    } else if (text.starts_with("--seeds=")) {
      parsed_options.seeds = parse_seeds(value);
    } else {
      others.push_back(argument);
    }
  }
  return others;
}

}  // namespace bench

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace bench {

enum class Library { tock, entt, flecs, flecs_queue, floor };

/// The command line. `docs/performance.md` describes the flags.
struct Options {
  [[nodiscard]] bool includes(Library library) const { return !only || *only == library; }

  bool check = false;
  bool json = false;
  std::string chart;
  std::optional<Library> only;
  std::optional<int> iterations;  ///< If set, each contender takes one turn of exactly this many rounds.
  std::vector<std::uint32_t> seeds{1, 2, 3, 4};
};

[[nodiscard]] const Options& options();

/// Sets `options`, and returns the arguments that are left for Google Benchmark. Throws if a value is invalid.
[[nodiscard]] std::vector<char*> parse_options(const std::vector<char*>& arguments);

}  // namespace bench

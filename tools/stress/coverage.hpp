#pragma once

#include "scenario.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <string_view>

namespace tock::stress {

enum class Fault : std::uint8_t { allocation, system_throws, hook_throws, write, outside_flood, outside_exit };
inline constexpr std::array<std::string_view, 6> fault_names{"allocation", "system_throws", "hook_throws",
                                                             "write",      "outside_flood", "outside_exit"};

/// What some scenarios have put the engine through. Plain data, so that it can cross from process to process.
struct Coverage {
  void add(const Coverage& more) {
    const auto add_each = [](auto& sums, const auto& terms) {
      std::ranges::transform(sums, terms, sums.begin(), std::plus{});
    };
    scenarios += more.scenarios;
    runs += more.runs;
    applied += more.applied;
    add_each(commands, more.commands);
    add_each(happenings, more.happenings);
    add_each(faults, more.faults);
    deepest_cascade = std::max(deepest_cascade, more.deepest_cascade);
    largest_cascade = std::max(largest_cascade, more.largest_cascade);
    checksum += more.checksum;
  }

  std::uint64_t scenarios = 0;
  std::uint64_t runs = 0;
  std::uint64_t applied = 0;  ///< Commands in all runs, with those of hooks.
  // These two count each scenario once.
  std::array<std::uint64_t, verb_names.size()> commands{};
  std::array<std::uint64_t, what_names.size()> happenings{};
  std::array<std::uint64_t, fault_names.size()> faults{};
  std::uint64_t deepest_cascade = 0;
  std::uint64_t largest_cascade = 0;
  std::uint64_t checksum = 0;  ///< The sum of the checksums that the scenarios end on.
};

}  // namespace tock::stress

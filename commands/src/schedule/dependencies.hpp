#pragma once

#include "system_order.hpp"

#include <cstddef>
#include <optional>
#include <span>
#include <string>

namespace tock::detail {

/// Why a step cannot start before an earlier one, with no barrier between them.
struct Dependency {
  /// Whether the earlier must have ended. Otherwise the two may share a wave, at whose start conditions are asked and
  /// at whose end events are merged.
  bool waits;
  /// The two accesses that conflict, or null if the order was asked for.
  const Access* earlier = nullptr;
  const Access* later = nullptr;
};

[[nodiscard]] std::optional<Dependency> dependency_between(std::span<const Step> steps, std::size_t earlier,
                                                           std::size_t later);

/// Whether what follows a step starts a new stage, after an apply or an exclusive system.
[[nodiscard]] inline bool ends_stage(const Step& step) noexcept {
  return step.role == Role::barrier || step.role == Role::exclusive;
}

[[nodiscard]] std::string to_graphviz(std::span<const Step> steps);

}  // namespace tock::detail

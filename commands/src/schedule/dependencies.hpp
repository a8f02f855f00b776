#pragma once

#include "system_order.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tock::detail {

/// One type can be a component, a resource and an event, and those do not conflict.
enum class Domain : std::uint8_t { unshared, component, resource, event };

[[nodiscard]] Domain domain_of(Reach reach) noexcept;

/// False for a condition, which is asked at its wave's start. A later step that conflicts with it may share that wave.
[[nodiscard]] inline bool is_waited_for(const Step& step) noexcept { return step.role != Role::condition; }

/// False for sending events, which are merged at the wave's end. The sender may share a wave with an earlier step that
/// it conflicts with.
[[nodiscard]] inline bool has_to_wait(const Access& access) noexcept { return access.reach != Reach::events_sent; }

/// Why a step cannot start before an earlier one, with no barrier between them.
struct Dependency {
  /// Whether the earlier must have ended. Otherwise the two may share a wave.
  bool waits;
  /// The two accesses that conflict, or null if the order was asked for.
  const Access* earlier = nullptr;
  const Access* later = nullptr;
};

/// By earlier step: what the step at `later` needs of it. Null wherever one of the two ends a stage. This looks at
/// every earlier step, so it is for explaining a schedule and not for running one.
[[nodiscard]] std::vector<std::optional<Dependency>> dependencies_of(const SystemOrder& order, std::size_t later);

/// Whether what follows a step starts a new stage, after an apply or an exclusive system.
[[nodiscard]] inline bool ends_stage(const Step& step) noexcept {
  return step.role == Role::barrier || step.role == Role::exclusive;
}

[[nodiscard]] std::string to_graphviz(const SystemOrder& order);

}  // namespace tock::detail

// The schedule folder orders systems, and runs a tick of them. It may use external, apply and buffers.
#pragma once

#include "stage_runner.hpp"

namespace tock::detail {

/// Why the plan cannot start, if there is a reason: too many lanes, or a resource that is sure to be missed.
[[nodiscard]] Result<void> check_start(TickPlan& plan, Engine& engine, bool counts_as_tick);

/// One run of a schedule: what came from outside, then each stage with its apply.
[[nodiscard]] TickReport run_tick(const TickSetting& setting, bool counts_as_tick);

}  // namespace tock::detail

#pragma once

#include "scenario.hpp"
#include "turns.hpp"

#include <memory>
#include <optional>
#include <string>

namespace bench::mixed {

using MakeScenario = std::unique_ptr<Scenario> (*)(const Setup&);

/// Null for a library that is absent, or that has no version of the workload.
struct Contenders {
  MakeScenario tock = nullptr;
  MakeScenario entt = nullptr;
  MakeScenario flecs = nullptr;  ///< With direct calls or request vectors.
  MakeScenario flecs_queue = nullptr;
};

struct Workload {
  std::string name;
  Contenders contenders;
  Setup setup;
  /// Against EnTT. A workload that has a goal must also be no slower than the faster of flecs's idioms.
  std::optional<double> goal;
};

/// Measures Tock against the peers, and adds to `results`.
void compare_with_peers(const Workload& workload, Clock clock);

/// Measures Tock on the workload's threads against Tock on one. The workload's goal is for that ratio.
void compare_with_one_thread(const Workload& workload);

}  // namespace bench::mixed

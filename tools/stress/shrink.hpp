#pragma once

#include "scenario.hpp"

#include <functional>

namespace tock::stress {

/// Takes away and simplifies for as long as the scenario `still_fails`, and is not told to `give_up`.
[[nodiscard]] Scenario shrink(Scenario scenario, const std::function<bool(const Scenario&)>& still_fails,
                              const std::function<bool()>& give_up);

}  // namespace tock::stress

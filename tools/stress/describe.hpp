#pragma once

#include "model.hpp"
#include "scenario.hpp"

#include <optional>
#include <string>

// Scenarios and their outcomes as text.
namespace tock::stress {

/// The first entity in which two states differ. Requires that there is one.
[[nodiscard]] std::string describe_difference(const Scenario& scenario, const State& expected, const State& actual);
/// The same for the first row in which two worlds with equal states differ.
[[nodiscard]] std::string describe_difference(const Scenario& scenario, const Rows& expected, const Rows& actual);
/// The same for two traces in the engine's terms.
[[nodiscard]] std::string describe_difference(const Scenario& scenario, const Trace& expected, const Trace& actual);

/// Its rules and commands, one on each line, and the types that those use.
[[nodiscard]] std::string describe(const Scenario& scenario);

/// The same as a script for `tock apply`, if a script can say it.
[[nodiscard]] std::optional<std::string> as_script(const Scenario& scenario);

[[nodiscard]] std::string name_text(Name name);
/// Those of its commands and rules, and what they require.
[[nodiscard]] TypeSet types_in_use(const Scenario& scenario);

}  // namespace tock::stress

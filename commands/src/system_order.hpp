#pragma once

#include <tock/commands/detail/lanes.hpp>
#include <tock/commands/detail/system_body.hpp>
#include <tock/core/result.hpp>

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace tock::detail {

/// A system as it was added.
struct System {
  std::string name;
  std::unique_ptr<SystemBody> body;
  std::vector<std::string> before{};
  std::vector<std::string> after{};
  std::size_t grain = default_grain;
};

struct OrderedSystem {
  const System* system;
  std::vector<std::size_t> follows;  ///< The positions of those that `before` and `after` put ahead of it.
};

/// The total order. A system moves only as far as its own `before` and `after` need, and takes along those that must
/// keep to one side of it.
[[nodiscard]] Result<std::vector<OrderedSystem>> put_in_order(std::span<const std::unique_ptr<System>> systems);

}  // namespace tock::detail

#pragma once

#include "system_order.hpp"

#include <cstddef>
#include <vector>

namespace tock::detail {

/// By step: the first wave of its stage that its dependencies leave open. Zero for barriers and exclusive systems.
///
/// The result is that of going through `dependencies_of` each step, but no pairs of steps are compared.
[[nodiscard]] std::vector<std::size_t> assign_waves(const SystemOrder& order);

}  // namespace tock::detail

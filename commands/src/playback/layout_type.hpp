#pragma once

#include <tock/commands/saved_state.hpp>
#include <tock/core/component_type.hpp>
#include <tock/core/result.hpp>

#include <memory>
#include <string_view>

namespace tock::detail {

/// Makes a type whose values have a file's layout, and encode to the same bytes. One with a string or a list cannot be
/// copied. The pointer keeps alive all that the descriptor points to. `limit_exceeded` if a value would be huge.
[[nodiscard]] Result<std::shared_ptr<const ComponentType>> make_layout_type(std::string_view name,
                                                                            const SavedType& saved);

}  // namespace tock::detail

#pragma once

#include <tock/commands/saved_value.hpp>
#include <tock/commands/verify.hpp>

#include <string>
#include <string_view>

namespace tock::detail {

[[nodiscard]] std::string hex_of(std::string_view little_endian_bytes);

/// Fills in the first field in which two values differ, and what each has there.
void narrow(SavedValue expected, SavedValue actual, Difference& into);

}  // namespace tock::detail

#pragma once

#include <string>
#include <string_view>

namespace tock::detail {

/// The text with its control characters escaped, so that a name from a file or a peer cannot command a terminal.
[[nodiscard]] std::string printable(std::string_view text);

/// Prints "tock: " and the printable text to standard error.
void print_line(std::string_view text);

}  // namespace tock::detail

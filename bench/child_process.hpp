#pragma once

#include <functional>
#include <optional>
#include <string>

namespace bench {

/// Runs work that may crash or hang in a child process. Returns how the child failed, or nothing if `work` returned
/// within `seconds`. The child has only the calling thread.
[[nodiscard]] std::optional<std::string> failure_in_child_process(const std::function<void()>& work, unsigned seconds);

}  // namespace bench

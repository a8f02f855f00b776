#pragma once

#include "coverage.hpp"

#include <functional>
#include <string>

namespace tock::stress {

struct Verdict {
  Coverage coverage{};
  std::string failure{};  ///< Empty if there is none.
};

/// Runs `work` in a process of its own where the system has `fork`, so that a crash, a hang and a sanitizer's report
/// are failures like what it throws. The caller must have no other thread. If `quiet`, that process prints nothing.
[[nodiscard]] Verdict isolate(const std::function<Coverage()>& work, bool quiet);

}  // namespace tock::stress

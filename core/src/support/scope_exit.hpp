#pragma once

#include <utility>

namespace tock::detail {

/// Runs an action when the scope ends, also by an exception. The library cleans up this way, without `try`, so that it
/// builds with exceptions off.
template <class Action>
class ScopeExit {
 public:
  explicit ScopeExit(Action action) noexcept : action_{std::move(action)} {}
  ScopeExit(const ScopeExit&) = delete;
  ScopeExit& operator=(const ScopeExit&) = delete;
  ~ScopeExit() { action_(); }

 private:
  Action action_;
};

}  // namespace tock::detail

#pragma once

#include "../state/engine.hpp"
#include "../support/refusals.hpp"

namespace tock::detail {

inline Error rules_are_locked() {
  return {.code = ErrorCode::world_locked, .detail = "the rules cannot change during iteration, a system or a hook"};
}

/// The component whose rules are about to change.
inline Result<Component&> open_rules(Engine& engine, const ComponentType& type) {
  if (engine.locked()) return rules_are_locked();
  if (type.kept_by != nullptr)
    return invalid(type, "a mirror has no hooks, keepers or requirements, and is never required");
  engine.plans.clear();
  return engine.registry.obtain(type);
}

}  // namespace tock::detail

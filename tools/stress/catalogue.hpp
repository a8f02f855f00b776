#pragma once

#include <tock/commands/commands.hpp>

#include "scenario.hpp"

#include <functional>
#include <span>
#include <vector>

// The typed calls that scenarios can make. Only those form runs, which apply batches.
namespace tock::stress {

struct CompiledType {
  const ComponentType* type;
  TypeSpec spec;
};
[[nodiscard]] std::span<const CompiledType> compiled_types();

/// Fills in a default value of a type.
using Fill = std::function<void(const ComponentType& type, void* value)>;

struct TypedBundle {
  /// A spawn, an insert of either kind or a remove. Returns the entity.
  Entity (*record)(Commands& commands, Verb verb, Entity entity, const Fill& fill);
  std::vector<const ComponentType*> types;

  [[nodiscard]] TypeSet set_in(const Scenario& scenario) const;
};
[[nodiscard]] std::span<const TypedBundle> typed_bundles();

}  // namespace tock::stress

#pragma once

#include <tock/core/describe.hpp>

namespace tock {

/// As a parameter or in a `Query`: only entities that have `T`. It gives no access, so it conflicts with no system.
template <class T>
struct With {};

/// As a parameter or in a `Query`: only entities that lack `T`.
template <class T>
struct Without {};

/// Takes an entity out of play. Queries skip it unless they name `Disabled`, as a filter or an optional component.
/// Lookups, relations, hooks and commands treat it like any other.
struct Disabled {
  static constexpr bool hides_entity = true;
};
TOCK_NAMED_COMPONENT(Disabled, "tock::Disabled");

/// As a parameter or in a `Query`: also the entities that `Disabled`, `Prefab` or their like would hide.
struct IncludeHidden {};

}  // namespace tock

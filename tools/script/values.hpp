#pragma once

#include <tock/core/entity.hpp>
#include <tock/core/value_type.hpp>

#include "json.hpp"

#include <functional>
#include <string>

// Component values as JSON. A component is an object, and a record inside one is a list, as a vector or a quaternion
// is.
namespace tock::script {

using EntityByName = std::function<Entity(const std::string&)>;
using NameByEntity = std::function<Json(Entity)>;

/// The field type that a declaration calls by this name.
[[nodiscard]] Kind kind_named(const std::string& name);

/// Overwrites the fields that `json` gives, and leaves the others. Throws a `Mistake`.
void read_component(const Json& json, std::string_view name, const ValueType& type, void* value,
                    const EntityByName& entities);

[[nodiscard]] Json write_component(const ValueType& type, const void* value, const NameByEntity& names);

}  // namespace tock::script

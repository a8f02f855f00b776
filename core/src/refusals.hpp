#pragma once

#include <tock/core/component_type.hpp>
#include <tock/core/error.hpp>

#include <string>

// Errors that several calls give.
namespace tock::detail {

inline Error invalid(const ComponentType& type, const char* cause) {
  return {.code = ErrorCode::invalid_argument, .component = std::string{type.name}, .detail = cause};
}

inline Error query_in_hook() { return {.code = ErrorCode::world_locked, .detail = "a hook may not run queries"}; }

inline Error forbidden_to_add_remove(const ComponentType& type) {
  return {.code = ErrorCode::forbidden,
          .component = std::string{type.name},
          .detail = type.kept_by != nullptr ? "a mirror cannot be inserted or removed"
                                            : "adding or removing this needs its token"};
}

}  // namespace tock::detail

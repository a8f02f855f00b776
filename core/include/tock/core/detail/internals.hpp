#pragma once

#include <utility>

namespace tock::detail {

/// The friend of the public classes that only Tock may make or look into.
struct Internals {
  template <class T, class... Arguments>
  [[nodiscard]] static T make(Arguments&&... arguments) noexcept {
    return T{std::forward<Arguments>(arguments)...};
  }

  template <class T>
  [[nodiscard]] static decltype(auto) of(T& object) noexcept {
    return object.internals();
  }
};

}  // namespace tock::detail

#pragma once

#include <tock/core/detail/internals.hpp>
#include <tock/core/detail/parameter.hpp>

#include <type_traits>

namespace tock {

/// A whole system's own value, which starts as `T{}` and lasts from tick to tick. The world keeps it, by the system's
/// name and the type. Valid during the call that was handed it.
template <class T>
class Local {
  static_assert(std::is_default_constructible_v<T> && !std::is_const_v<T>,
                "tock: a Local needs a default value, and is not const");

 public:
  T& operator*() const noexcept { return *value_; }
  T* operator->() const noexcept { return value_; }

 private:
  friend struct detail::Internals;

  explicit Local(T& value) noexcept : value_{&value} {}

  T* value_;
};

template <class T>
struct detail::SystemParam<Local<T>> : FixedParameter<Local<T>> {
  static constexpr bool systems_only = true;
  using Uses = TypeList<Use<T, Reach::local>>;
  explicit SystemParam(const Site& site) noexcept
      : SystemParam::FixedParameter{
            Internals::make<Local<T>>(site.context.state<T>(value_descriptor<T>, Reach::local))} {}
};

}  // namespace tock

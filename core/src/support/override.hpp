#pragma once

#include <utility>

namespace tock::detail {

/// Gives a variable another value for one scope.
template <class T>
class Override {
 public:
  Override(T& variable, T value) noexcept : variable_{&variable}, outer_{std::exchange(variable, value)} {}
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;
  ~Override() { *variable_ = outer_; }

 private:
  T* variable_;
  T outer_;
};

}  // namespace tock::detail

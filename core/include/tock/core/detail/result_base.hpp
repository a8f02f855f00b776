#pragma once

#include <tock/core/error.hpp>

#include <new>
#include <type_traits>
#include <utility>

namespace tock {

template <class T>
class Result;

namespace detail {

[[noreturn]] void fail(const Error& error);

template <class T>
inline constexpr bool is_result = false;
template <class T>
inline constexpr bool is_result<Result<T>> = true;

template <class T>
concept IsResult = is_result<std::remove_cvref_t<T>>;

/// Like `std::optional<Error>`, which GCC fills with zeros even when it is empty.
class MaybeError {
 public:
  MaybeError() noexcept {}  // NOLINT(modernize-use-equals-default): the union has no default.
  explicit MaybeError(Error&& error) noexcept : error_{std::move(error)}, present_{true} {}
  MaybeError(const MaybeError& other) : present_{other.present_} {
    if (present_) ::new (&error_) Error(other.error_);
  }
  MaybeError(MaybeError&& other) noexcept : present_{other.present_} {
    if (present_) ::new (&error_) Error(std::move(other.error_));
  }
  MaybeError& operator=(MaybeError other) noexcept {
    this->~MaybeError();
    return *::new (this) MaybeError(std::move(other));
  }
  ~MaybeError() {
    if (present_) error_.~Error();
  }

  explicit operator bool() const noexcept { return present_; }
  const Error& operator*() const& noexcept { return error_; }
  Error&& operator*() && noexcept { return std::move(error_); }

 private:
  union {
    Error error_;
  };
  bool present_ = false;
};

/// What every `Result` has, whatever its value.
template <class T>
class ResultBase {
 public:
  using value_type = T;
  using error_type = Error;

  [[nodiscard]] bool has_value() const noexcept { return !error_; }
  explicit operator bool() const noexcept { return has_value(); }

  /// Requires `!has_value()`.
  [[nodiscard]] const Error& error() const& noexcept { return *error_; }
  [[nodiscard]] Error error() && noexcept { return *std::move(error_); }
  [[nodiscard]] Error error_or(const Error& other) const { return error_ ? *error_ : other; }

  /// `next(value)`, which returns a `Result`, or else this error.
  template <class Next>
  auto and_then(Next&& next) const {
    using Out = decltype(pass_value(next));
    return error_ ? Out{*error_} : pass_value(next);
  }

  /// `map(value)` as a `Result`, or else this error.
  template <class Map>
  auto transform(Map&& map) const {
    using Value = decltype(pass_value(map));
    if (error_) return Result<Value>{*error_};
    if constexpr (std::is_void_v<Value>) {
      pass_value(map);
      return Result<Value>{};
    } else {
      return Result<Value>{pass_value(map)};
    }
  }

  /// This value, or else `recover(error)`, which returns a `Result`.
  template <class Recover>
  Result<T> or_else(Recover&& recover) const {
    return error_ ? recover(*error_) : self();
  }

  /// This value, or else the error that `map(error)` returns.
  template <class Map>
  Result<T> transform_error(Map&& map) const {
    return error_ ? Result<T>{map(*error_)} : self();
  }

 protected:
  ResultBase() noexcept = default;
  explicit ResultBase(Error&& error) noexcept : error_{std::move(error)} {}

  void expect_value() const {
    if (error_) fail(*error_);
  }

 private:
  const Result<T>& self() const noexcept { return static_cast<const Result<T>&>(*this); }

  template <class Function>
  decltype(auto) pass_value(Function& function) const {
    if constexpr (std::is_void_v<T>) {
      return function();
    } else {
      return function(*self());
    }
  }

  MaybeError error_;
};

}  // namespace detail
}  // namespace tock

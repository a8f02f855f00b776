#pragma once

#include <tock/core/detail/box.hpp>

#include <type_traits>
#include <utility>

namespace tock::detail {

/// Owns a function, which may be move-only. `<functional>` would slow every user's build.
template <class... Arguments>
class Callback {
 public:
  Callback() noexcept = default;

  template <class Function>
    requires std::is_invocable_v<Function&, Arguments...>
  explicit Callback(Function function) : body_{new Typed<Function>{std::move(function)}} {}

  explicit operator bool() const noexcept { return static_cast<bool>(body_); }
  void operator()(Arguments... arguments) const { body_->call(arguments...); }

 private:
  struct Body {
    Body() = default;
    Body(const Body&) = delete;
    Body& operator=(const Body&) = delete;
    virtual ~Body() = default;
    virtual void call(Arguments... arguments) = 0;
  };

  template <class Function>
  struct Typed final : Body {
    explicit Typed(Function&& given) : function{std::move(given)} {}
    void call(Arguments... arguments) override { function(arguments...); }
    Function function;
  };

  Box<Body> body_;
};

}  // namespace tock::detail

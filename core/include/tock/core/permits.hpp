#pragma once

#include <tock/core/component.hpp>

#include <array>

namespace tock {

/// Tokens as a value, for code that learns only at run time which components it adds. Plain data.
class Permits {
 public:
  static constexpr std::size_t capacity = 8;

  template <IsToken... Tokens>
  explicit Permits(Tokens... /*tokens*/) noexcept : tokens_{&type_of<Tokens>...} {
    static_assert(sizeof...(Tokens) <= capacity, "tock: too many tokens for one call");
  }

  [[nodiscard]] bool may_add_remove(const ComponentType& type) const noexcept { return grants(type.add_remove_token); }
  [[nodiscard]] bool may_mutate(const ComponentType& type) const noexcept { return grants(type.mutate_token); }

 private:
  [[nodiscard]] bool grants(const ComponentType* needed) const noexcept;

  std::array<const ComponentType*, capacity> tokens_;
};

}  // namespace tock

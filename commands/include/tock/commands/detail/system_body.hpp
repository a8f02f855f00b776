#pragma once

#include <tock/core/detail/row_loop.hpp>

#include <array>
#include <span>
#include <type_traits>
#include <utility>

namespace tock::detail {

/// A `Use`, for the compiled scheduler. A null type stands for every component.
struct Access {
  const ComponentType* type;
  bool writes;
  bool is_resource = false;
};

template <class U>
constexpr Access access_of() {
  if constexpr (std::is_same_v<typename U::Component, Everything>) {
    return {nullptr, U::writes};
  } else {
    return {&type_of<typename U::Component>, U::writes, U::reach == Reach::resource};
  }
}

template <class... Uses>
constexpr std::array<Access, sizeof...(Uses)> accesses_of(TypeList<Uses...> /*uses*/) {
  return {access_of<Uses>()...};
}

/// A system's function, and what its parameters say about it.
class SystemBody {
 public:
  struct Traits {
    std::span<const Term> terms;
    std::span<const Access> accesses;
    bool per_entity;
    bool records;
  };

  explicit SystemBody(const Traits& traits) noexcept : traits_{traits} {}
  SystemBody(const SystemBody&) = delete;
  SystemBody& operator=(const SystemBody&) = delete;
  virtual ~SystemBody() = default;

  [[nodiscard]] const Traits& traits() const noexcept { return traits_; }

  /// A whole system is given one row, of no table.
  virtual void run(const Chunk& chunk) = 0;

 private:
  Traits traits_;
};

template <class Function>
class TypedSystemBody final : public SystemBody {
  using Loop = RowLoop<ParametersOf<Function>>;
  static constexpr auto accesses = accesses_of(typename Loop::Uses{});

 public:
  TypedSystemBody(Function&& function, bool per_entity)
      : SystemBody{{Loop::terms, accesses, per_entity, Loop::records}}, function_{std::move(function)} {}

  void run(const Chunk& chunk) override { Loop::run(function_, chunk); }

 private:
  Function function_;
};

}  // namespace tock::detail

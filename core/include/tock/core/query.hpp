#pragma once

#include <tock/core/detail/row_loop.hpp>
#include <tock/core/filters.hpp>

#include <cstddef>
#include <type_traits>

namespace tock {

namespace detail {

/// The parameter that a query's term stands for. Pointers and filters stay as they are.
template <class T>
using ParameterFor =
    std::conditional_t<std::is_pointer_v<T> || IsSystemParam<T>, T, std::conditional_t<std::is_const_v<T>, T&, Mut<T>>>;

template <class Wanted, class... Declared>
constexpr bool covers_one(TypeList<Declared...> /*declared*/) {
  return Wanted::reach == Reach::own_row &&
         ((Declared::reach == Reach::own_row &&
           std::is_same_v<typename Wanted::Component, typename Declared::Component> &&
           (Declared::writes || !Wanted::writes)) ||
          ...);
}

template <class Declared, class... Wanted>
constexpr bool covers(TypeList<Wanted...> /*wanted*/) {
  return (covers_one<Wanted>(Declared{}) && ...);
}

/// What a use in one row comes to, for a query that visits any entity that passes the `Filters`.
template <class U, class... Filters>
constexpr auto widen_one() {
  using T = std::conditional_t<U::writes, typename U::Component, const typename U::Component>;
  if constexpr (U::reach == Reach::added) {
    return TypeList<U>{};
  } else if constexpr (U::reach == Reach::changed) {
    return TypeList<U, Use<T, Reach::any_entity, Filters...>>{};
  } else {
    static_assert(U::reach == Reach::own_row, "tock: a Query's terms are components and filters");
    return TypeList<Use<T, Reach::any_entity, Filters...>>{};
  }
}

template <class... U, class... Filters>
auto widen(TypeList<U...>, TypeList<Filters...>) -> Concat<decltype(widen_one<U, Filters...>())...>;

struct QueryAccess;

}  // namespace detail

/// A whole system's loop over entities. Its terms declare the system's access: `T` to write, `const T` to read, a
/// pointer to either if the component is optional, and filters.
///
/// Use it only inside the system that was handed it.
template <class... Terms>
class Query {
  static_assert(!(std::is_reference_v<Terms> || ...),
                "tock: a Query's terms have no &. Write T to change a component, and const T to read it");

  using Parameters = detail::TypeList<detail::ParameterFor<std::remove_reference_t<Terms>>...>;
  using Uses = typename detail::RowLoop<Parameters>::Uses;

 public:
  /// Calls `function` for each match, in iteration order. It may take the `Entity` and any of the query's components,
  /// or spans of them.
  template <class Function>
  void each(Function function) const {
    using Loop = detail::RowLoop<detail::ParametersOf<Function>>;
    static_assert(!Loop::records && !Loop::has_lanes && Loop::template fits_scratch<void>,
                  "tock: capture the system's Commands and the like, and do not take them again");
    // The schedule has checked the types, and no system runs inside a hook, so this cannot fail.
    detail::run_loop(*world_, loop_of(function), context_).value();
  }

  /// The number of matches. It visits them all.
  [[nodiscard]] std::size_t count() const {
    std::size_t matches = 0;
    each([&matches] { ++matches; });
    return matches;
  }

 private:
  friend struct detail::SystemParam<Query>;
  friend struct detail::QueryAccess;

  Query(const World& world, const detail::Context& context) noexcept : world_{&world}, context_{&context} {}

  template <class Function>
  static detail::ErasedLoop loop_of(Function& function) {
    static_assert(detail::covers<Uses>(typename detail::RowLoop<detail::ParametersOf<Function>>::Uses{}),
                  "tock: the function takes something that the Query does not list, or lists as const");
    return detail::erase_loop<Parameters>(function);
  }

  const World* world_;
  const detail::Context* context_;
};

struct detail::QueryAccess {
  template <class... Terms, class Function>
  static ErasedLoop loop_of(const Query<Terms...>& /*query*/, Function& function) {
    return Query<Terms...>::loop_of(function);
  }
};

template <class... Terms>
struct detail::SystemParam<Query<Terms...>> : FixedParameter<Query<Terms...>> {
  static constexpr bool systems_only = true;
  using Uses = decltype(widen(typename Query<Terms...>::Uses{}, typename Query<Terms...>::Parameters{}));
  explicit SystemParam(const Site& site) noexcept : SystemParam::FixedParameter{{*site.chunk.world, site.context}} {}
};

}  // namespace tock

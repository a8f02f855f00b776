#pragma once

#include <tock/core/detail/row_loop.hpp>
#include <tock/core/filters.hpp>

#include <cstddef>
#include <type_traits>

namespace tock {

namespace detail {

/// The parameter that a query's term stands for. Pointers and filters stay as they are.
template <class T>
using ParameterFor = std::conditional_t<std::is_pointer_v<T> || requires { sizeof(Special<T>); }, T,
                                        std::conditional_t<std::is_const_v<T>, T&, Mut<T>>>;

template <class Wanted, class... Declared>
constexpr bool covers_one(TypeList<Declared...> /*declared*/) {
  return ((std::is_same_v<typename Wanted::Component, typename Declared::Component> &&
           (Declared::writes || !Wanted::writes)) ||
          ...);
}

template <class Declared, class... Wanted>
constexpr bool covers(TypeList<Wanted...> /*wanted*/) {
  return (covers_one<Wanted>(Declared{}) && ...);
}

template <class... U>
auto widen(TypeList<U...>) -> TypeList<
    Use<std::conditional_t<U::writes, typename U::Component, const typename U::Component>, Reach::any_entity>...>;

}  // namespace detail

/// A whole system's loop over entities. Its terms declare the system's access: `T` to write, `const T` to read, a
/// pointer to either if the component is optional, and the filters `With` and `Without`.
///
/// Use it only inside the system that was handed it.
template <class... Terms>
class Query {
  using Parameters = detail::TypeList<detail::ParameterFor<Terms>...>;
  using Uses = typename detail::RowLoop<Parameters>::Uses;

 public:
  /// Calls `function` for each match, in iteration order. It may take the `Entity` and any of the query's components.
  template <class Function>
  void each(Function function) const {
    static_assert(detail::covers<Uses>(typename detail::RowLoop<detail::ParametersOf<Function>>::Uses{}),
                  "tock: the function takes a component that the Query does not list, or lists as const");
    // The schedule has checked the types, and no system runs inside a hook, so this cannot fail.
    detail::each_row<Parameters>(*world_, function).value();
  }

  /// The number of matches. It visits them all.
  [[nodiscard]] std::size_t count() const {
    std::size_t matches = 0;
    each([&matches] { ++matches; });
    return matches;
  }

 private:
  friend struct detail::Special<Query>;
  explicit Query(const World& world) noexcept : world_{&world} {}

  const World* world_;
};

template <class... Terms>
struct detail::Special<Query<Terms...>> : ParameterBase {
  using Uses = decltype(widen(typename Query<Terms...>::Uses{}));
  Special(const Chunk& chunk, const Storage& /*storage*/) noexcept : query{*chunk.world} {}
  [[nodiscard]] Query<Terms...>& get(std::size_t /*row*/) noexcept { return query; }

  Query<Terms...> query;
};

}  // namespace tock

#pragma once

#include <tock/core/detail/reflect.hpp>
#include <tock/core/token.hpp>
#include <tock/core/traits.hpp>

#include <type_traits>

namespace tock::detail {

// Defines `Name<T>` as the type `member` of the traits, or else of T, or else void.
#define TOCK_DETAIL_TOKEN_TRAIT(Name, member)                           \
  template <class T>                                                    \
  constexpr auto find_##member() {                                      \
    if constexpr (requires { typename ComponentTraits<T>::member; }) {  \
      return std::type_identity<typename ComponentTraits<T>::member>{}; \
    } else if constexpr (requires { typename T::member; }) {            \
      return std::type_identity<typename T::member>{};                  \
    } else {                                                            \
      return std::type_identity<void>{};                                \
    }                                                                   \
  }                                                                     \
  template <class T>                                                    \
  using Name = typename decltype(find_##member<T>())::type

TOCK_DETAIL_TOKEN_TRAIT(OwnMutateToken, mutate_token);
TOCK_DETAIL_TOKEN_TRAIT(AddRemoveToken, add_remove_token);
TOCK_DETAIL_TOKEN_TRAIT(UnseenToken, unseen_token);
#undef TOCK_DETAIL_TOKEN_TRAIT

template <class T>
constexpr auto find_keepers_token() {
  if constexpr (requires { typename KeeperTraits<T>::mutate_token; }) {
    return std::type_identity<typename KeeperTraits<T>::mutate_token>{};
  } else {
    return std::type_identity<OwnMutateToken<T>>{};
  }
}
template <class T>
using MutateToken = typename decltype(find_keepers_token<T>())::type;

struct TokenNames {
  using mutate_token = void;
  using add_remove_token = void;
  using unseen_token = void;
};
template <class T>
struct BesideTokenNames : T, TokenNames {};

/// A private token would leave its right open. Lookup comes before access, so even a private name clashes with another.
template <class T>
constexpr bool hides_a_token() {
  if constexpr (std::is_class_v<T> && !std::is_final_v<T> && !std::is_polymorphic_v<T>) {
    using Both = BesideTokenNames<T>;
    return !(
               requires { typename T::mutate_token; } || requires { typename Both::mutate_token; }) ||
           !(
               requires { typename T::add_remove_token; } || requires { typename Both::add_remove_token; }) ||
           !(requires { typename T::unseen_token; } || requires { typename Both::unseen_token; });
  }
  return false;
}

template <class T>
concept Kept = requires { typename KeeperTraits<T>::kept_by; };

template <class T>
concept HasKeeper = requires { &KeeperTraits<T>::make_keeper; };

template <class T>
concept HidesEntity = requires { requires ComponentTraits<T>::hides_entity; } || requires { requires T::hides_entity; };

template <class T>
concept Sparse =
    requires { requires ComponentTraits<T>::sparse; } || requires { requires T::sparse; } || Marked<T, Mark::local>;

/// Whether each row must be asked on its own if it has `T`.
template <class T>
concept OutsideTables = Kept<T> || Sparse<T>;

template <class T>
constexpr bool copyable(bool otherwise) {
  if constexpr (requires { ComponentTraits<T>::copyable; }) {
    return ComponentTraits<T>::copyable;
  } else if constexpr (requires { std::bool_constant<T::copyable>{}; }) {
    return T::copyable;
  } else {
    return otherwise;
  }
}

template <class Needed, class... Shown>
concept Granted = std::is_void_v<Needed> || (std::is_same_v<Needed, Shown> || ...);

}  // namespace tock::detail

#pragma once

#include <tock/core/detail/reflect.hpp>
#include <tock/core/token.hpp>

#include <type_traits>

namespace tock {

/// What a component says about itself. These members may stand in the component, as public ones, or in a specialisation
/// of this for a type that you cannot change. All are optional:
///
/// - `mutate_token`, `add_remove_token`, `unseen_token`: see `Token`.
/// - `static constexpr bool hides_entity = true;`: queries skip its entities unless they name it, as with `Disabled`.
/// - `static constexpr bool sparse = true;`: it is stored outside the tables, so adding and removing it moves no row.
/// - `static constexpr bool copyable`: whether snapshots and clones may copy it. They may if it has a field list or a
///   codec, or owns nothing.
template <class T>
struct ComponentTraits {};

/// What a library says about a family of types, such as all relations. Specialise it with any of:
///
/// - `static std::unique_ptr<Keeper> make_keeper(Cells)` gives each a keeper in every world.
/// - `mutate_token` takes the place of the component's own.
/// - `using kept_by = Other;` says that `Other`'s keeper holds its values, which can then only be read.
/// - `static constexpr std::string_view name` and `using fields_of = Base;` stand in for `TOCK_COMPONENT`.
/// - `static constexpr ValueType shown_if_opaque` lists the fields that count even in an opaque component.
template <class T>
struct KeeperTraits {};

namespace detail {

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

}  // namespace detail

/// Whether only an insert can change `T`.
template <class T>
concept Immutable = detail::Kept<T> || std::is_same_v<detail::MutateToken<T>, Nobody>;

/// Whether these tokens give the right to insert, overwrite and remove `T`.
template <class T, class... Tokens>
concept MayAddRemove = detail::Granted<detail::AddRemoveToken<T>, Tokens...>;

namespace detail {

// Each returns true, so that a static_assert can force it at the call and the error points there.

template <class T, class... Shown>
constexpr bool check_mutate() {
  static_assert(!Immutable<T>, "tock: this is immutable, so it cannot be changed in place. Take it as const");
  static_assert(Immutable<T> || HasKeeper<T> || Granted<MutateToken<T>, Shown...>,
                "tock: changing this in place needs its mutate_token. A system or a hook takes tock::Mut<T> and calls "
                "edit(token)");
  static_assert(Immutable<T> || !HasKeeper<T> || Granted<MutateToken<T>, Shown...>,
                "tock: a relation cannot be changed in place. Insert it anew, or change its data with tock::edge_data");
  return true;
}

template <class T, class... Shown>
constexpr bool check_unseen() {
  static_assert(Granted<UnseenToken<T>, Shown...>, "tock: changing this unseen needs its unseen_token");
  return check_mutate<T, Shown...>();
}

template <class T, class... Shown>
constexpr bool check_add_remove() {
  static_assert(!Kept<T>, "tock: a mirror such as Children cannot be inserted or removed. Change the relation instead");
  static_assert(MayAddRemove<T, Shown...>, "tock: adding, overwriting or removing this needs its add_remove_token");
  return true;
}

}  // namespace detail
}  // namespace tock

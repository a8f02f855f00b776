#pragma once

#include <tock/core/world.hpp>

#include <string_view>
#include <tuple>
#include <utility>

// The commands for events and resources, which are their direct calls made in turn.
namespace tock::detail {

inline constexpr std::string_view send_name = "tock.send";
inline constexpr std::string_view insert_resource_name = "tock.insert_resource";
inline constexpr std::string_view remove_resource_name = "tock.remove_resource";

template <class E>
struct SendEvent {
  static constexpr std::string_view name = send_name;
  E event;

  Result<void> apply(World& world, Entity target) { return world.send_to(target, std::move(event)); }
};

template <class T, class... Tokens>
struct InsertResource {
  static constexpr std::string_view name = insert_resource_name;
  T value;
  std::tuple<Tokens...> tokens;

  Result<void> apply(World& world, Entity /*nobody*/) {
    return world.insert_resource(std::move(value), std::get<Tokens>(tokens)...);
  }
};

template <class T, class... Tokens>
struct RemoveResource {
  static constexpr std::string_view name = remove_resource_name;
  std::tuple<Tokens...> tokens;

  Result<void> apply(World& world, Entity /*nobody*/) const {
    return world.remove_resource<T>(std::get<Tokens>(tokens)...);
  }
};

template <class E>
inline constexpr bool is_local_operation<SendEvent<E>> = type_of<E>.local;
template <class T, class... Tokens>
inline constexpr bool is_local_operation<InsertResource<T, Tokens...>> = type_of<T>.local;
template <class T, class... Tokens>
inline constexpr bool is_local_operation<RemoveResource<T, Tokens...>> = type_of<T>.local;

}  // namespace tock::detail

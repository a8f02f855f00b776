#pragma once

#include <tock/core/world.hpp>

#include <string_view>
#include <tuple>
#include <utility>

// The commands for events and resources, which are their direct calls made in turn.
namespace tock::detail {

template <class E>
struct SendEvent {
  static constexpr std::string_view name = "tock.send";
  E event;

  Result<void> apply(World& world, Entity target) { return world.send_to(target, std::move(event)); }
};

template <class T, class... Tokens>
struct InsertResource {
  static constexpr std::string_view name = "tock.insert_resource";
  T value;
  std::tuple<Tokens...> tokens;

  Result<void> apply(World& world, Entity /*nobody*/) {
    return world.insert_resource(std::move(value), std::get<Tokens>(tokens)...);
  }
};

template <class T, class... Tokens>
struct RemoveResource {
  static constexpr std::string_view name = "tock.remove_resource";
  std::tuple<Tokens...> tokens;

  Result<void> apply(World& world, Entity /*nobody*/) const {
    return world.remove_resource<T>(std::get<Tokens>(tokens)...);
  }
};

}  // namespace tock::detail

#pragma once

#include <tock/commands/detail/watch.hpp>
#include <tock/commands/event_parameters.hpp>
#include <tock/core/detail/internals.hpp>

#include <optional>
#include <type_traits>

// Change detection for resources, and run conditions on changes and events.
namespace tock {

/// A parameter of a system or a run condition: true if the resource's fields have changed since that system or
/// condition last ran, not counting its own changes. Inserting or removing the resource also counts as a change. Each
/// run hashes the resource.
template <class T>
struct Changed<Resource<T>> {
  explicit operator bool() const noexcept { return differs_; }

 private:
  friend struct detail::Internals;
  explicit Changed(bool differs) noexcept : differs_{differs} {}

  bool differs_;
};

namespace detail {

template <class T>
struct SystemParam<Changed<Resource<T>>> : FixedParameter<Changed<Resource<T>>> {
  using Watched = Resource<std::remove_const_t<T>>;
  static constexpr bool systems_only = true;
  using Uses = TypeList<WatchUse<Watched>, OptionalResourceUse<const T>>;
  explicit SystemParam(const Site& site) noexcept
      : SystemParam::FixedParameter{Internals::make<Changed<Resource<T>>>(news_of<Watched>(site).resource_differs)} {}
};

template <class T>
  requires is_watched_by_comparing<T>
struct SystemParam<Removed<T>> : FixedParameter<Removed<T>> {
  static constexpr bool systems_only = true;
  using Uses = TypeList<WatchUse<T>>;
  explicit SystemParam(const Site& site) noexcept : SystemParam::FixedParameter{{news_of<T>(site).removed}} {}
};

}  // namespace detail

/// A run condition that is true if an `E` was sent since the condition was last checked. So it is true once for each
/// event, or once for several events that arrived together.
template <class E>
[[nodiscard]] auto on_event() noexcept {
  return [](EventReader<E> events) { return !events.empty(); };
}

/// A run condition that is true if the resource has changed since the condition was last checked.
template <class T>
[[nodiscard]] auto on_resource_change() noexcept {
  return [](Changed<Resource<T>> changed) { return static_cast<bool>(changed); };
}

/// A run condition that is true if any entity matches these terms, such as `Changed<Health>`.
template <class... Terms>
[[nodiscard]] auto any_match() noexcept {
  return [](Query<Terms...> query) { return !query.empty(); };
}

}  // namespace tock

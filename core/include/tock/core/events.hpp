#pragma once

#include <tock/core/detail/event_span.hpp>
#include <tock/core/detail/internals.hpp>
#include <tock/core/entity.hpp>

#include <cstddef>

namespace tock {

/// Events in the order they were sent: a forward range of `const E`, cheap to copy. Any thread may read it.
template <class E>
class Events {
 public:
  using iterator = detail::EventIterator<E, detail::NextInLine>;

  [[nodiscard]] iterator begin() const noexcept { return {events_.values, 0}; }
  [[nodiscard]] iterator end() const noexcept { return {events_.values, size()}; }
  [[nodiscard]] std::size_t size() const noexcept { return events_.targets.size(); }
  [[nodiscard]] bool empty() const noexcept { return size() == 0; }

  // These require an index below `size()`.
  const E& operator[](std::size_t index) const noexcept { return events_.value<E>(index); }
  /// The entity that an event is addressed to, or the null entity.
  [[nodiscard]] Entity target(std::size_t index) const noexcept { return events_.targets[index]; }

 private:
  friend struct detail::Internals;
  template <class>
  friend class EventReader;

  explicit Events(detail::EventSpan events) noexcept : events_{events} {}

  detail::EventSpan events_;
};

}  // namespace tock

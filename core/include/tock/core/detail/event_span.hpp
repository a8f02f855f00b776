#pragma once

#include <tock/core/component.hpp>
#include <tock/core/entity.hpp>

#include <cstddef>
#include <iterator>
#include <span>
#include <utility>

namespace tock::detail {

/// Consecutive events of a queue.
struct EventSpan {
  const std::byte* values = nullptr;
  std::span<const Entity> targets{};

  template <class E>
  [[nodiscard]] const E& value(std::size_t index) const noexcept {
    return reinterpret_cast<const E*>(values)[IsTag<E> ? 0 : index];
  }
};

/// Steps through the events of a span, by the indices that `Next` gives.
template <class E, class Next>
class EventIterator {
 public:
  using iterator_category = std::forward_iterator_tag;
  using value_type = E;
  using difference_type = std::ptrdiff_t;
  using reference = const E&;
  using pointer = const E*;

  EventIterator() noexcept = default;
  EventIterator(const std::byte* values, std::size_t index, Next next = {}) noexcept
      : values_{values}, index_{index}, next_{next} {}

  const E& operator*() const noexcept { return EventSpan{values_}.value<E>(index_); }
  const E* operator->() const noexcept { return &**this; }
  EventIterator& operator++() noexcept { return index_ = next_(index_), *this; }
  EventIterator operator++(int) noexcept { return std::exchange(*this, ++EventIterator{*this}); }
  friend bool operator==(const EventIterator& left, const EventIterator& right) noexcept {
    return left.index_ == right.index_;
  }

 private:
  const std::byte* values_ = nullptr;
  std::size_t index_ = 0;
  Next next_{};
};

struct NextInLine {
  std::size_t operator()(std::size_t index) const noexcept { return index + 1; }
};

}  // namespace tock::detail

#pragma once

#include <tock/core/detail/value_list.hpp>
#include <tock/core/events.hpp>

#include <cstdint>
#include <functional>
#include <map>
#include <string>

namespace tock::detail {

/// The events of one type, numbered from the world's start, and how far each reader has come.
///
/// An event is kept until the end of the tick after its own, and beyond that until every reader has read it.
struct EventQueue {
  using Number = std::uint64_t;
  using Cursors = std::map<std::string, Number, std::less<>>;  ///< By system name.

  EventQueue(const ComponentType& type, Allocator& allocator) noexcept : list{type, allocator} {}

  [[nodiscard]] Number end() const noexcept { return first + list.values.size(); }
  [[nodiscard]] Row index_of(Number number) const noexcept { return static_cast<Row>(number - first); }

  [[nodiscard]] EventSpan from(Number number) const noexcept {
    return {list.values.at(index_of(number)), std::span{list.targets}.subspan(index_of(number))};
  }

  /// Makes sure that `count` more events can be added without throwing.
  void make_room(std::size_t count);
  /// Takes all of `more`.
  void append(EventList& more);
  void end_tick() noexcept;
  void shrink();

  EventList list;
  Number first = 0;
  Number last_tick = 0;  ///< The first event of the tick that ended last.
  Number this_tick = 0;
  Cursors next_to_read;
};

}  // namespace tock::detail

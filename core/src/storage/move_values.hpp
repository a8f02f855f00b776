#pragma once

#include <tock/core/detail/column.hpp>

#include <array>
#include <cstring>
#include <span>

// The operations of a `Column` for any number of rows. One small plain value is moved inline, since calling the
// column's loop would take longer than the move.
namespace tock::detail {

/// Copies from `Step` to twice `Step` bytes, in two steps that may overlap. A value may be copied onto itself.
template <std::size_t Step>
struct SmallCopy {
  void operator()(std::byte* to, const std::byte* from) const noexcept {
    std::array<std::byte, Step> head;
    std::array<std::byte, Step> tail;
    std::memcpy(head.data(), from, Step);
    std::memcpy(tail.data(), from + size - Step, Step);
    std::memcpy(to, head.data(), Step);
    std::memcpy(to + size - Step, tail.data(), Step);
  }

  std::size_t size;
};

/// Calls `action(copy)` and returns true, if the column's values are small and plain.
template <class Action>
TOCK_DETAIL_INLINE inline bool with_small_copy(const Column& column, Action action) noexcept {
  const std::size_t size = column.plain_size();
  if (size >= 8 && size <= 16) {
    action(SmallCopy<8>{size});
  } else if (size > 16 && size <= 32) {
    action(SmallCopy<16>{size});
  } else if (size >= 4 && size < 8) {
    action(SmallCopy<4>{size});
  } else if (size > 32 && size <= 64) {
    action(SmallCopy<32>{size});
  } else {
    return column.value_size() == 0;
  }
  return true;
}

TOCK_DETAIL_INLINE inline void take_values(Column& column, Row first, Row count, Strided values) noexcept {
  const auto take_one = [&](auto copy) { copy(column.data() + first * copy.size, values.first); };
  if (count != 1 || !with_small_copy(column, take_one)) column.take(first, count, values);
}

TOCK_DETAIL_INLINE inline void overwrite_values(Column& column, std::span<const Row> rows, Strided values) noexcept {
  const auto overwrite_one = [&](auto copy) { copy(column.data() + rows[0] * copy.size, values.first); };
  if (rows.size() != 1 || !with_small_copy(column, overwrite_one)) column.overwrite(rows, values);
}

TOCK_DETAIL_INLINE inline void erase_values(Column& column, std::span<const Row> rows, Row used) noexcept {
  const auto erase_one = [&](auto copy) {
    std::byte* const data = column.data();
    copy(data + rows[0] * copy.size, data + (used - 1) * copy.size);
  };
  if (rows.size() != 1 || !with_small_copy(column, erase_one)) column.erase(rows, used);
}

TOCK_DETAIL_INLINE inline void move_values(Column& from, std::span<const Row> rows, Row used, Column& to,
                                           Row first) noexcept {
  const auto move_one = [&](auto copy) {
    std::byte* const data = from.data();
    std::byte* const gap = data + rows[0] * copy.size;
    copy(to.data() + first * copy.size, gap);
    copy(gap, data + (used - 1) * copy.size);
  };
  if (rows.size() != 1 || !with_small_copy(from, move_one)) from.move_out(rows, used, to, first);
}

}  // namespace tock::detail

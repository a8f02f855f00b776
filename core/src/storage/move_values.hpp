#pragma once

#include <tock/core/detail/column.hpp>

#include <array>
#include <cstring>
#include <span>

// The operations of a `Column` for any number of rows. One small plain value is moved inline, since calling the
// column's loop would take longer than the move.
namespace tock::detail {

/// A value may be copied onto itself.
template <std::size_t Size>
struct ExactCopy {
  void operator()(std::byte* to, const std::byte* from) const noexcept {
    std::array<std::byte, Size> value;
    std::memcpy(value.data(), from, Size);
    std::memcpy(to, value.data(), Size);
  }

  static constexpr std::size_t size = Size;
};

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
  switch (column.copy_kind()) {
    case CopyKind::nothing: break;
    case CopyKind::of_4: action(ExactCopy<4>{}); break;
    case CopyKind::of_8: action(ExactCopy<8>{}); break;
    case CopyKind::of_12: action(ExactCopy<12>{}); break;
    case CopyKind::of_16: action(ExactCopy<16>{}); break;
    case CopyKind::up_to_8: action(SmallCopy<4>{column.value_size()}); break;
    case CopyKind::up_to_16: action(SmallCopy<8>{column.value_size()}); break;
    case CopyKind::up_to_32: action(SmallCopy<16>{column.value_size()}); break;
    case CopyKind::up_to_64: action(SmallCopy<32>{column.value_size()}); break;
    default: return false;
  }
  return true;
}

TOCK_DETAIL_INLINE inline void take_value(Column& column, Row row, std::byte* value) noexcept {
  const auto take = [&](auto copy) TOCK_DETAIL_INLINE { copy(column.data() + row * copy.size, value); };
  if (!with_small_copy(column, take)) column.take(row, 1, {value, 0});
}

TOCK_DETAIL_INLINE inline void overwrite_values(Column& column, Row row, Strided values) noexcept {
  const auto overwrite = [&](auto copy) TOCK_DETAIL_INLINE { copy(column.data() + row * copy.size, values.first); };
  if (!with_small_copy(column, overwrite)) column.overwrite(std::array{row}, values);
}

TOCK_DETAIL_INLINE inline void erase_values(Column& column, Row row, Row used) noexcept {
  const auto erase = [&](auto copy) TOCK_DETAIL_INLINE {
    std::byte* const data = column.data();
    copy(data + row * copy.size, data + (used - 1) * copy.size);
  };
  if (!with_small_copy(column, erase)) column.erase(std::array{row}, used);
}

TOCK_DETAIL_INLINE inline void move_values(Column& from, Row row, Row used, Column& to, Row first) noexcept {
  const auto move = [&](auto copy) TOCK_DETAIL_INLINE {
    std::byte* const data = from.data();
    std::byte* const gap = data + row * copy.size;
    copy(to.data() + first * copy.size, gap);
    copy(gap, data + (used - 1) * copy.size);
  };
  if (!with_small_copy(from, move)) from.move_out(std::array{row}, used, to, first);
}

TOCK_DETAIL_INLINE inline void take_values(Column& column, Row first, Row count, Strided values) noexcept {
  if (count == 1) return take_value(column, first, values.first);
  column.take(first, count, values);
}

inline void overwrite_values(Column& column, std::span<const Row> rows, Strided values) noexcept {
  if (rows.size() == 1) return overwrite_values(column, rows[0], values);
  column.overwrite(rows, values);
}

inline void erase_values(Column& column, std::span<const Row> rows, Row used) noexcept {
  if (rows.size() == 1) return erase_values(column, rows[0], used);
  column.erase(rows, used);
}

inline void move_values(Column& from, std::span<const Row> rows, Row used, Column& to, Row first) noexcept {
  from.move_out(rows, used, to, first);
}

}  // namespace tock::detail

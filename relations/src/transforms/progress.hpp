#pragma once

#include <tock/core/cell.hpp>
#include <tock/core/prefetch.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace tock::detail {

/// Eight write marks at once. No other thread may be writing them.
inline std::uint64_t eight_marks_at(std::span<const WriteMark> marks, std::size_t first) noexcept {
  std::uint64_t eight = 0;
  std::memcpy(&eight, &marks[first], sizeof eight);
  return eight;
}

/// Which entities the full pass has finished. It borrows a spare bit of each write mark, and so needs no memory.
class Progress {
 public:
  /// The write mark itself. A finished entity passes it on to its children.
  static constexpr unsigned moved = static_cast<unsigned>(WriteMark::written);
  /// The entity's global transform is up to date, and so are those of its ancestors.
  static constexpr unsigned finished = 2;

  explicit Progress(std::span<WriteMark> marks) noexcept : marks_{marks} {}

  /// The entity's bits, or zero if it has no mark. A thread that sees `finished` also sees the global transform.
  [[nodiscard]] unsigned of(Cell cell) const noexcept {
    const auto index = static_cast<std::size_t>(cell);
    if (index >= marks_.size()) return 0;
#if defined(__GNUC__)
    return __atomic_load_n(byte_at(index), __ATOMIC_ACQUIRE);
#else
    return std::atomic_ref{*byte_at(index)}.load(std::memory_order_acquire);
#endif
  }

  [[nodiscard]] bool is_finished(Cell cell) const noexcept { return (of(cell) & finished) != 0; }

  /// Call it once the global transform is stored. The entity must have a mark.
  void finish(Cell cell, bool has_moved) const noexcept {
    const auto bits = static_cast<unsigned char>(finished | (has_moved ? moved : 0U));
#if defined(__GNUC__)
    __atomic_store_n(byte_at(static_cast<std::size_t>(cell)), bits, __ATOMIC_RELEASE);
#else
    std::atomic_ref{*byte_at(static_cast<std::size_t>(cell))}.store(bits, std::memory_order_release);
#endif
  }

  void prefetch(Cell cell) const noexcept {
    if (static_cast<std::size_t>(cell) < marks_.size()) prefetch_to_read(byte_at(static_cast<std::size_t>(cell)));
  }

  /// Whether the eight cells from a multiple of eight are all finished. No thread may be calling `finish`.
  [[nodiscard]] bool are_eight_finished(std::size_t first) const noexcept {
    constexpr std::uint64_t all = finished * std::uint64_t{0x0101010101010101};
    return first < marks_.size() && (eight_marks_at(marks_, first) & all) == all;
  }

 private:
  [[nodiscard]] unsigned char* byte_at(std::size_t index) const noexcept {
    return reinterpret_cast<unsigned char*>(&marks_[index]);
  }

  std::span<WriteMark> marks_;
};

}  // namespace tock::detail

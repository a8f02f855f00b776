#pragma once

#include <cstddef>
#include <cstring>

namespace tock::detail {

/// Copies `size` bytes in so many steps of a fixed size, which are a few moves each. The last may overlap the one
/// before it. With zero `Steps`, it takes as many as are needed.
template <std::size_t Step, std::size_t Steps>
struct FixedCopy {
  void operator()(char* to, const void* value) const noexcept {
    const auto* const from = static_cast<const char*>(value);
    const std::size_t last = Steps == 1 ? 0 : size - Step;
    for (std::size_t at = 0; Steps == 0 ? at < last : at < (Steps - 1) * Step; at += Step)
      std::memcpy(to + at, from + at, Step);
    std::memcpy(to + last, from + last, Step);
  }

  std::size_t size;
};

/// Calls `loop(copy)` with the quickest way to copy `size` bytes, unless there are none.
template <class Loop>
void with_fixed_copy(std::size_t size, const Loop& loop) {
  if (size > 64) return loop(FixedCopy<16, 0>{size});
  if (size > 48) return loop(FixedCopy<16, 4>{size});
  if (size > 32) return loop(FixedCopy<16, 3>{size});
  if (size > 16) return loop(FixedCopy<16, 2>{size});
  if (size == 16) return loop(FixedCopy<16, 1>{size});
  if (size > 8) return loop(FixedCopy<8, 2>{size});
  if (size == 8) return loop(FixedCopy<8, 1>{size});
  if (size > 4) return loop(FixedCopy<4, 2>{size});
  if (size == 4) return loop(FixedCopy<4, 1>{size});
  if (size != 0) return loop(FixedCopy<1, 0>{size});
}

/// Like `memcpy`, without a call for the few bytes that most fields have. With none, the pointers may be null.
inline void copy_bytes(void* to, const void* from, std::size_t size) noexcept {
  auto* const bytes = static_cast<char*>(to);
  if (size > 32) {
    std::memcpy(to, from, size);
  } else if (size >= 16) {
    FixedCopy<16, 2>{size}(bytes, from);
  } else if (size >= 8) {
    FixedCopy<8, 2>{size}(bytes, from);
  } else if (size >= 4) {
    FixedCopy<4, 2>{size}(bytes, from);
  } else {
    for (std::size_t at = 0; at < size; ++at) bytes[at] = static_cast<const char*>(from)[at];
  }
}

}  // namespace tock::detail

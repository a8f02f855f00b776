#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

// Little-endian numbers, and the other building blocks of `docs/formats.md`.
namespace tock::detail {

/// A string, so that short values need no allocation.
using Bytes = std::string;

inline constexpr bool little_endian = std::endian::native == std::endian::little;

template <std::unsigned_integral T>
T load_number(const char* from) noexcept {
  T number = 0;
  if constexpr (little_endian) {
    std::memcpy(&number, from, sizeof number);
  } else {
    for (std::size_t i = 0; i < sizeof number; ++i)
      number |= static_cast<T>(T{static_cast<unsigned char>(from[i])} << (8 * i));
  }
  return number;
}

template <std::unsigned_integral T>
void store_number(char* to, T number) noexcept {
  if constexpr (little_endian) {
    std::memcpy(to, &number, sizeof number);
  } else {
    for (std::size_t i = 0; i < sizeof number; ++i) to[i] = static_cast<char>(number >> (8 * i));
  }
}

template <std::unsigned_integral T>
void put(Bytes& out, T number) {
  char bytes[sizeof number];  // NOLINT(modernize-avoid-c-arrays)
  store_number(bytes, number);
  out.append(bytes, sizeof number);
}

/// Seven bits at a time, the lowest first. The top bit says that more follow.
inline void put_varint(Bytes& out, std::uint64_t number) {
  for (; number >= 0x80; number >>= 7U) out += static_cast<char>(number | 0x80U);
  out += static_cast<char>(number);
}

inline void put_text(Bytes& out, std::string_view text) {
  put_varint(out, text.size());
  out += text;
}

/// Reads bytes that cannot be trusted. Past their end it fails for good, and gives zeros and empty texts.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) noexcept : rest_{bytes} {}

  [[nodiscard]] bool failed() const noexcept { return failed_; }
  /// Whether all was read, and no more.
  [[nodiscard]] bool finished() const noexcept { return rest_.empty() && !failed_; }
  [[nodiscard]] std::string_view rest() const noexcept { return rest_; }

  void fail() noexcept {
    failed_ = true;
    rest_ = {};
  }

  std::string_view take(std::uint64_t size) noexcept {
    if (size > rest_.size()) return fail(), std::string_view{};
    const std::string_view taken = rest_.substr(0, static_cast<std::size_t>(size));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  template <std::unsigned_integral T>
  T get() noexcept {
    const std::string_view bytes = take(sizeof(T));
    return bytes.empty() ? T{0} : load_number<T>(&bytes.front());
  }

  std::uint64_t varint() noexcept {
    std::uint64_t number = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const std::uint64_t byte = get<std::uint8_t>();
      number |= (byte & 0x7fU) << shift;
      if (byte < 0x80) return number;
    }
    return fail(), 0;
  }

  /// A varint that counts things of at least `size` bytes each, and so cannot promise more than is there.
  std::size_t count(std::size_t size = 1) noexcept {
    const std::uint64_t number = varint();
    if (number > rest_.size() / size) return fail(), 0;
    return static_cast<std::size_t>(number);
  }

  std::string_view text() noexcept { return take(varint()); }

 private:
  std::string_view rest_;
  bool failed_ = false;
};

}  // namespace tock::detail

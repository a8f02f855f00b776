#pragma once

#include <tock/core/detail/internals.hpp>
#include <tock/core/entity.hpp>
#include <tock/core/value_type.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tock {

namespace detail {
struct Layout;
}

/// A value as a file holds it, read without its C++ type. Asking for what it does not hold gives zero or an empty
/// value. Valid during the call that was handed it.
class SavedValue {
 public:
  SavedValue() noexcept = default;
  /// False for an empty value.
  explicit operator bool() const noexcept { return layout_ != nullptr; }

  /// A record's field, by its name in the file.
  [[nodiscard]] SavedValue operator[](std::string_view field) const;
  /// Those of an array or a list, or a record's fields.
  [[nodiscard]] std::vector<SavedValue> elements() const;

  /// Any number, or a `bool`.
  [[nodiscard]] double number() const noexcept;
  /// An integer or a `bool`. A `u64` keeps its bits.
  [[nodiscard]] std::int64_t integer() const noexcept;
  [[nodiscard]] Entity entity() const noexcept;
  [[nodiscard]] std::string_view text() const noexcept;

  /// An id is a string there, and so is a number that is not finite.
  [[nodiscard]] std::string json() const;

  /// As `stable_bytes` gives them.
  [[nodiscard]] std::string_view bytes() const noexcept { return bytes_; }

 private:
  friend struct detail::Internals;

  SavedValue(const detail::Layout& layout, std::string_view bytes) noexcept : layout_{&layout}, bytes_{bytes} {}

  [[nodiscard]] const detail::Layout* internals() const noexcept { return layout_; }

  const detail::Layout* layout_ = nullptr;
  std::string_view bytes_;
};

}  // namespace tock

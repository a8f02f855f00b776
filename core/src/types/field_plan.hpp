#pragma once

#include <tock/core/value_type.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace tock::detail {

/// Bytes that are appended without being cleared first, in memory that is used again.
class ByteBuffer {
 public:
  [[nodiscard]] char* data() noexcept { return bytes_.data(); }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  void clear() noexcept { size_ = 0; }

  /// Adds `count` bytes, for the caller to fill.
  [[nodiscard]] char* extend(std::size_t count) {
    if (count > bytes_.size() - size_) [[unlikely]]
      bytes_.resize(2 * size_ + count);
    size_ += count;
    return bytes_.data() + (size_ - count);
  }

 private:
  std::vector<char> bytes_;
  std::size_t size_ = 0;
};

/// A type's fields as a flat list of steps, for going through many values. Neighbouring numbers are one step.
class FieldPlan {
 public:
  struct Step {
    enum class Kind : std::uint8_t { copy, reversed, string, list, coded };

    Kind kind;
    std::size_t offset;
    std::size_t size;  ///< In memory. For a list, that of one element.
    const ValueType* type = nullptr;
    std::vector<Step> inner{};  ///< For the element of a list, or the stored form of a coded value.
    bool is_dense = false;      ///< Whether the elements of a list are their own encoding.
  };

  explicit FieldPlan(const ValueType& type);

  [[nodiscard]] std::span<const Step> steps() const noexcept { return steps_; }
  /// Whether all steps only copy.
  [[nodiscard]] bool is_flat() const noexcept { return is_flat_; }

  /// Appends the same bytes as `encode`.
  void append(const std::byte* value, ByteBuffer& out) const;

  /// Whether one value is sure to be as good as a copy of the other. Never, if the type may hold more than its fields.
  [[nodiscard]] bool are_same(const std::byte* left, const std::byte* right) const noexcept;

 private:
  void add_steps(const ValueType& type, std::size_t offset, std::vector<Step>& steps);

  std::vector<Step> steps_;
  bool is_flat_ = true;
  bool sees_all_ = true;
};

}  // namespace tock::detail

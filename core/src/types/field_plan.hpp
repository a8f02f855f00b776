#pragma once

#include <tock/core/prefetch.hpp>
#include <tock/core/value_type.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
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

  /// Whether `assign` can make one value as good as a copy of another. Not if the type may hold more than its fields.
  [[nodiscard]] bool can_assign() const noexcept { return can_assign_; }
  /// Copies field by field, so that strings and vectors keep their memory. After a throw the value is only valid.
  void assign(std::byte* to, const std::byte* from) const;
  /// Whether `assign` is sure not to allocate, and so not to throw.
  [[nodiscard]] bool has_room(const std::byte* to, const std::byte* from) const noexcept;

  /// Asks for the memory that a value's strings and vectors point to.
  void prefetch(const std::byte* value) const noexcept {
    for (const std::size_t offset : likely_pointers_) {
      const void* pointer = nullptr;
      std::memcpy(static_cast<void*>(&pointer), value + offset, sizeof pointer);
      prefetch_to_read(pointer);
    }
  }

 private:
  void add_steps(const ValueType& type, std::size_t offset, std::vector<Step>& steps);

  std::vector<Step> steps_;
  /// Strings and vectors begin with their pointer in the usual libraries. A wrong guess only wastes a prefetch.
  std::vector<std::size_t> likely_pointers_;
  bool is_flat_ = true;
  bool can_assign_ = true;
};

}  // namespace tock::detail

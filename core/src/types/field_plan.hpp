#pragma once

#include <map>
#include <tock/core/prefetch.hpp>
#include <tock/core/value_type.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

namespace tock::detail {

/// Bytes that are appended without being cleared first, in memory that is used again.
class ByteBuffer {
 public:
  [[nodiscard]] char* data() noexcept { return bytes_.get(); }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  void clear() noexcept { size_ = 0; }

  /// Adds `count` bytes, for the caller to fill.
  [[nodiscard]] char* extend(std::size_t count) {
    if (count > capacity_ - size_) [[unlikely]]
      reallocate(2 * size_ + count);
    size_ += count;
    return bytes_.get() + (size_ - count);
  }

 private:
  void reallocate(std::size_t capacity);

  std::unique_ptr<char[]> bytes_;  // NOLINT(modernize-avoid-c-arrays): a vector would clear them.
  std::size_t capacity_ = 0;
  std::size_t size_ = 0;
};

/// A type's fields as a flat list of steps, for going through many values. Neighbouring numbers are one step.
class FieldPlan {
 public:
  struct Step {
    enum class Kind : std::uint8_t { copy, reversed, string, list, coded, variant };

    Kind kind;
    std::size_t offset;
    std::size_t size;  ///< In memory. For a list, that of one element.
    const ValueType* type = nullptr;
    /// For the element of a list, or the stored form of a coded value. A variant has a step for each alternative there,
    /// which has only an `inner` of its own.
    const std::vector<Step>* inner = nullptr;
    bool is_dense = false;  ///< Whether the elements of a list are their own encoding.
  };

  explicit FieldPlan(const ValueType& type);
  FieldPlan(const FieldPlan&) = delete;
  FieldPlan& operator=(const FieldPlan&) = delete;
  ~FieldPlan() = default;

  [[nodiscard]] std::span<const Step> steps() const noexcept { return steps_; }
  /// Whether all steps only copy.
  [[nodiscard]] bool is_flat() const noexcept { return is_flat_; }

  /// Whether a value can nest without bound.
  [[nodiscard]] bool is_recursive() const noexcept { return is_recursive_; }

  /// Whether a load can make every element of its lists, and every alternative of its variants.
  [[nodiscard]] bool has_all_defaults() const noexcept { return has_all_defaults_; }

  /// Appends the same bytes as `encode`.
  void append(const std::byte* value, ByteBuffer& out) const;

  /// Makes one value as good as a copy of another, field by field, so that strings and vectors keep their memory. False
  /// if it cannot, as for a type that may hold more than its fields. Then, or after a throw, the value is only valid.
  bool assign(std::byte* to, const std::byte* from) const;
  /// Whether `assign` is sure to succeed without allocating.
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
  [[nodiscard]] const std::vector<Step>& inner_steps(const ValueType& type);

  std::vector<Step> steps_;
  /// Each inner type has its steps once, so those of a recursive type form a loop.
  std::map<const ValueType*, std::vector<Step>> inner_;
  std::map<const ValueType*, std::vector<Step>> alternatives_;
  /// Strings and vectors begin with their pointer in the usual libraries. A wrong guess only wastes a prefetch.
  std::vector<std::size_t> likely_pointers_;
  bool is_flat_ = true;
  bool is_recursive_;
  bool has_all_defaults_ = true;
  bool can_assign_ = true;
};

}  // namespace tock::detail

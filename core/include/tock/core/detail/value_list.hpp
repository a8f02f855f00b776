#pragma once

#include <tock/core/detail/column.hpp>

#include <cstddef>
#include <utility>

namespace tock::detail {

class FieldPlan;

/// A vector whose element type is known only at run time.
class ValueList {
 public:
  ValueList(const ComponentType& type, Allocator& allocator) noexcept : values_{type, allocator} {}
  ValueList(ValueList&& other) noexcept
      : values_{std::move(other.values_)},
        size_{std::exchange(other.size_, 0)},
        capacity_{std::exchange(other.capacity_, 0)} {}
  ValueList& operator=(ValueList&&) = delete;
  ~ValueList() { clear(); }

  [[nodiscard]] const ComponentType& type() const noexcept { return values_.type(); }
  [[nodiscard]] Row size() const noexcept { return size_; }
  [[nodiscard]] std::byte* at(Row index) const noexcept { return values_.at(index); }

  /// Makes sure that `count` more values can be added without throwing.
  void make_room(std::size_t count) {
    if (count > capacity_ - size_) grow(count);
  }

  /// Replaces its values with copies of these. The type must be copyable, unless there are none.
  void assign(const std::byte* values, Row count);

  /// Makes `count` of its values, from `first` on, copies of those in the same rows of `all`, and grows as far as
  /// needed. `first` is at most its size. With `fields`, its values keep the memory that they own.
  void copy_rows(const std::byte* all, Row first, Row count, const FieldPlan* fields);
  /// Appends a copy.
  void copy_back(const std::byte* value) {
    make_room(1);
    type().lifetime.copy(type(), at(size_), value);
    ++size_;
  }
  /// Destroys the values from this row on.
  void truncate(Row size) noexcept {
    if (size < size_) values_.destroy_rows(size, std::exchange(size_, size));
  }

  /// Forgets values that have been relocated.
  void release() noexcept { size_ = 0; }

  // These need room.

  /// The caller puts a value there.
  [[nodiscard]] std::byte* append() noexcept { return values_.at(size_++); }
  void append_default() noexcept { values_.construct(size_++, 1); }
  /// Relocates values.
  void append(std::byte* values, Row count) noexcept {
    values_.take(size_, count, {values, type().size()});
    size_ += count;
  }
  /// Takes all of `other`'s values.
  void append(ValueList& other) noexcept { append(other.at(0), std::exchange(other.size_, 0)); }

  void clear() noexcept { values_.destroy_all(std::exchange(size_, 0)); }
  void drop_front(Row count) noexcept { values_.drop_front(count, std::exchange(size_, size_ - count)); }
  void shrink() { reallocate(size_); }

 private:
  void grow(std::size_t count);
  void reallocate(Row capacity) {
    values_.reallocate(size_, capacity);
    capacity_ = capacity;
  }

  Column values_;
  Row size_ = 0;
  Row capacity_ = 0;
};

/// Events in order, each with the entity that it is addressed to, or the null entity.
struct EventList {
  EventList(const ComponentType& type, Allocator& allocator) noexcept;

  /// The caller puts a value there.
  [[nodiscard]] std::byte* append(Entity target) {
    values.make_room(1);
    targets.push_back(target);
    return values.append();
  }
  [[nodiscard]] std::byte* append_in_room(Entity target) noexcept;
  void clear() noexcept;

  ValueList values;
  Vector<Entity> targets;
};

}  // namespace tock::detail

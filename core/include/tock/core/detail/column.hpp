#pragma once

#include <tock/core/allocator.hpp>
#include <tock/core/component_type.hpp>
#include <tock/core/detail/directory.hpp>

#include <cstddef>
#include <span>

namespace tock::detail {

/// Values that lie a fixed distance apart, such as one component of consecutive commands.
struct Strided {
  std::byte* first;
  std::size_t stride;
};

/// The loops of a `Column`, in the form that is quickest for one size of value.
struct ColumnLoops {
  using Rows = std::span<const Row>;

  void (*take)(const ComponentType& type, std::byte* to, Row count, Strided values) noexcept;
  void (*overwrite)(const ComponentType& type, std::byte* data, Rows rows, Strided values) noexcept;
  void (*erase)(const ComponentType& type, std::byte* data, Rows rows, Row used) noexcept;
  void (*move_out)(const ComponentType& type, std::byte* data, Rows rows, Row used, std::byte* to) noexcept;
};

/// The quickest way to move one value: by its exact size, by a range of sizes, or through the `ColumnLoops`.
enum class CopyKind : std::uint8_t {
  nothing,
  of_4,
  of_8,
  of_12,
  of_16,
  up_to_8,
  up_to_16,
  up_to_32,
  up_to_64,
  by_loop
};

/// Contiguous values of one type, such as one component of one table. Its owner knows how many there are.
///
/// A list of rows is worked through in order, and each row that leaves is filled from the last one. So a batch ends
/// exactly where the same steps would, one at a time.
class Column {
 public:
  Column(const ComponentType& type, Allocator& allocator) noexcept;
  Column(Column&& other) noexcept;
  Column& operator=(Column&&) = delete;
  /// Frees the memory. The values must have been destroyed.
  ~Column();

  [[nodiscard]] const ComponentType& type() const noexcept { return *type_; }
  [[nodiscard]] CopyKind copy_kind() const noexcept { return copy_kind_; }
  [[nodiscard]] std::size_t value_size() const noexcept { return size_; }
  /// Never null, so that it also tells that a table has the component.
  [[nodiscard]] std::byte* data() const noexcept { return data_; }
  [[nodiscard]] std::byte* at(Row row) const noexcept { return data_ + row * size_; }

  void reallocate(Row used, Row capacity);
  void destroy_rows(Row first, Row end) noexcept;
  void destroy_all(Row used) noexcept { destroy_rows(0, used); }
  /// Destroys the first `count` values, and moves the others up.
  void drop_front(Row count, Row used) noexcept;

  /// Fills `count` rows that hold no value, from `first` on.
  void take(Row first, Row count, Strided values) noexcept { loops_->take(*type_, at(first), count, values); }
  void construct(Row first, Row count) noexcept;

  void overwrite(std::span<const Row> rows, Strided values) noexcept { loops_->overwrite(*type_, data_, rows, values); }
  void erase(std::span<const Row> rows, Row used) noexcept { loops_->erase(*type_, data_, rows, used); }
  /// Like `erase`, but the values go to the rows of `to` from `first` on.
  void move_out(std::span<const Row> rows, Row used, Column& to, Row first) noexcept {
    loops_->move_out(*type_, data_, rows, used, to.at(first));
  }

 private:
  void release() noexcept;

  const ComponentType* type_;
  const ColumnLoops* loops_;
  std::size_t size_;
  std::byte* data_;
  CopyKind copy_kind_;
  std::size_t bytes_ = 0;
  Allocator* allocator_;
};

}  // namespace tock::detail

#include <tock/core/detail/column.hpp>

#include <tock/core/component.hpp>

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

namespace tock::detail {

namespace {

/// Stands in for the memory of tags, and of columns that have none yet. It is never read or written.
alignas(tag_alignment) std::array<std::byte, tag_alignment> no_memory;

std::size_t alignment_of(const ComponentType& type) noexcept {
  constexpr std::size_t cache_line = 64;
  return std::max(type.lifetime.alignment, cache_line);
}

/// `Size` is a `std::integral_constant` for the common sizes, which turns each copy into a few moves.
template <class Size>
struct PlainValues {
  Size size;

  void relocate(std::byte* to, std::byte* from) const noexcept { std::memcpy(to, from, size); }
  void destroy(std::byte* /*at*/) const noexcept {}
};

struct OwningValues {
  std::size_t size;
  const ComponentType* type;

  void relocate(std::byte* to, std::byte* from) const noexcept { type->lifetime.relocate(*type, to, from); }
  void destroy(std::byte* at) const noexcept { type->lifetime.destroy(*type, at); }
};

template <std::size_t Size>
using Fixed = PlainValues<std::integral_constant<std::size_t, Size>>;

/// Calls `loop` with the quickest way to handle values of this type, or not at all for a tag.
template <class Loop>
void with_values(const ComponentType& type, Loop loop) noexcept {
  const std::size_t size = type.lifetime.size;
  if (type.lifetime.relocate != nullptr) return loop(OwningValues{size, &type});
  switch (size) {
    case 0: return;
    case 1: return loop(Fixed<1>{});
    case 2: return loop(Fixed<2>{});
    case 4: return loop(Fixed<4>{});
    case 8: return loop(Fixed<8>{});
    case 12: return loop(Fixed<12>{});
    case 16: return loop(Fixed<16>{});
    case 20: return loop(Fixed<20>{});
    case 24: return loop(Fixed<24>{});
    case 32: return loop(Fixed<32>{});
    case 40: return loop(Fixed<40>{});
    case 48: return loop(Fixed<48>{});
    case 64: return loop(Fixed<64>{});
    default: return loop(PlainValues<std::size_t>{size});
  }
}

}  // namespace

Column::Column(const ComponentType& type, Allocator& allocator) noexcept
    : type_{&type}, size_{type.lifetime.size}, data_{no_memory.data()}, allocator_{&allocator} {}

Column::Column(Column&& other) noexcept
    : type_{other.type_},
      size_{other.size_},
      data_{std::exchange(other.data_, no_memory.data())},
      bytes_{std::exchange(other.bytes_, 0)},
      allocator_{other.allocator_} {}

Column::~Column() { release(); }

void Column::release() noexcept {
  if (bytes_ != 0) allocator_->deallocate(data_, bytes_, alignment_of(*type_));
}

void Column::reallocate(Row used, Row capacity) {
  const std::size_t bytes = capacity * size_;
  if (bytes == bytes_) return;
  std::byte* const moved =
      bytes != 0 ? static_cast<std::byte*>(allocator_->allocate(bytes, alignment_of(*type_))) : no_memory.data();
  if (type_->lifetime.relocate == nullptr) {
    std::memmove(moved, data_, used * size_);
  } else {
    for (Row row = 0; row < used; ++row) type_->lifetime.relocate(*type_, moved + row * size_, at(row));
  }
  release();
  data_ = moved;
  bytes_ = bytes;
}

void Column::drop_front(Row count, Row used) noexcept {
  if (count == 0) return;
  destroy_all(count);
  take(0, used - count, {at(count), size_});
}

void Column::destroy_all(Row used) noexcept {
  if (type_->lifetime.destroy == nullptr) return;
  for (Row row = 0; row < used; ++row) type_->lifetime.destroy(*type_, at(row));
}

void Column::take(Row first, Row count, Strided values) noexcept {
  if (values.stride == size_ && type_->lifetime.relocate == nullptr && count != 0) {
    std::memmove(at(first), values.first, count * size_);
    return;
  }
  with_values(*type_, [to = at(first), count, values](auto ops) {
    for (std::size_t i = 0; i < count; ++i) ops.relocate(to + i * ops.size, values.first + i * values.stride);
  });
}

void Column::construct(Row first, Row count) noexcept {
  for (Row row = first; row < first + count; ++row) type_->lifetime.construct(*type_, at(row));
}

void Column::overwrite(std::span<const Row> rows, Strided values) noexcept {
  with_values(*type_, [data = data_, rows, values](auto ops) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      std::byte* const value = data + rows[i] * ops.size;
      ops.destroy(value);
      ops.relocate(value, values.first + i * values.stride);
    }
  });
}

void Column::erase(std::span<const Row> rows, Row used) noexcept {
  with_values(*type_, [data = data_, rows, used](auto ops) {
    Row last = used;
    for (const Row row : rows) {
      ops.destroy(data + row * ops.size);
      if (row != --last) ops.relocate(data + row * ops.size, data + last * ops.size);
    }
  });
}

void Column::move_out(std::span<const Row> rows, Row used, Column& to, Row first) noexcept {
  with_values(*type_, [data = data_, rows, used, destination = to.at(first)](auto ops) {
    Row last = used;
    std::byte* next = destination;
    for (const Row row : rows) {
      ops.relocate(next, data + row * ops.size);
      next += ops.size;
      if (row != --last) ops.relocate(data + row * ops.size, data + last * ops.size);
    }
  });
}

}  // namespace tock::detail

#include <tock/core/detail/column.hpp>

#include <tock/core/component.hpp>
#include <tock/core/prefetch.hpp>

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

/// A size that is known when compiling turns each copy into a few moves. Zero stands for any.
template <std::size_t Size>
struct PlainValues {
  explicit PlainValues(const ComponentType& type) noexcept : any_size{type.size()} {}

  static constexpr bool is_plain = true;
  [[nodiscard]] std::size_t size() const noexcept { return Size != 0 ? Size : any_size; }
  void relocate(std::byte* to, std::byte* from) const noexcept { std::memcpy(to, from, size()); }
  void destroy(std::byte* /*at*/) const noexcept {}

  std::size_t any_size;
};

struct OwningValues {
  explicit OwningValues(const ComponentType& described) noexcept : type{&described} {}

  static constexpr bool is_plain = false;
  [[nodiscard]] std::size_t size() const noexcept { return type->size(); }
  void relocate(std::byte* to, std::byte* from) const noexcept { type->lifetime.relocate(*type, to, from); }
  void destroy(std::byte* at) const noexcept { type->lifetime.destroy(*type, at); }

  const ComponentType* type;
};

template <class Values>
struct LoopsFor {
  using Rows = ColumnLoops::Rows;

  static void take(const ComponentType& type, std::byte* to, Row count, Strided from) noexcept {
    const Values values{type};
    if (Values::is_plain && from.stride == values.size() && count != 0) {
      std::memmove(to, from.first, count * values.size());
      return;
    }
    for (; count != 0; --count, to += values.size(), from.first += from.stride) values.relocate(to, from.first);
  }

  static void overwrite(const ComponentType& type, std::byte* data, Rows rows, Strided from) noexcept {
    const Values values{type};
    for (const Row row : rows) {
      values.destroy(data + row * values.size());
      values.relocate(data + row * values.size(), std::exchange(from.first, from.first + from.stride));
    }
  }

  static void erase(const ComponentType& type, std::byte* data, Rows rows, Row used) noexcept {
    const Values values{type};
    for (const Row row : rows) {
      values.destroy(data + row * values.size());
      if (row != --used) values.relocate(data + row * values.size(), data + used * values.size());
    }
  }

  static void move_out(const ComponentType& type, std::byte* data, Rows rows, Row used, std::byte* to) noexcept {
    const Values values{type};
    // The calls of a type's own functions keep the processor from reading ahead.
    if constexpr (!Values::is_plain) {
      for (const Row row : rows) prefetch_to_write(data + row * values.size());
    }
    for (const Row row : rows) {
      values.relocate(std::exchange(to, to + values.size()), data + row * values.size());
      if (row != --used) values.relocate(data + row * values.size(), data + used * values.size());
    }
  }

  static constexpr ColumnLoops all{&take, &overwrite, &erase, &move_out};
};

constexpr auto do_nothing = [](const ComponentType& /*type*/, auto... /*arguments*/) noexcept {};
constexpr ColumnLoops loops_for_tags{do_nothing, do_nothing, do_nothing, do_nothing};

CopyKind copy_kind_of(const ComponentType& type) noexcept {
  const std::size_t size = type.size();
  if (type.lifetime.relocate != nullptr || size > 64) return CopyKind::by_loop;
  if (size == 0) return CopyKind::nothing;
  if (size < 4) return CopyKind::by_loop;
  if (size == 4) return CopyKind::of_4;
  if (size <= 8) return size == 8 ? CopyKind::of_8 : CopyKind::up_to_8;
  if (size == 12) return CopyKind::of_12;
  if (size <= 16) return size == 16 ? CopyKind::of_16 : CopyKind::up_to_16;
  return size <= 32 ? CopyKind::up_to_32 : CopyKind::up_to_64;
}

template <std::size_t... Sizes>
const ColumnLoops* loops_among(const ComponentType& type) noexcept {
  if (type.lifetime.relocate != nullptr) return &LoopsFor<OwningValues>::all;
  const ColumnLoops* loops = type.size() == 0 ? &loops_for_tags : &LoopsFor<PlainValues<0>>::all;
  ((loops = type.size() == Sizes ? &LoopsFor<PlainValues<Sizes>>::all : loops), ...);
  return loops;
}

}  // namespace

Column::Column(const ComponentType& type, Allocator& allocator) noexcept
    : type_{&type},
      loops_{loops_among<1, 2, 4, 8, 12, 16, 20, 24, 32, 40, 48, 64>(type)},
      size_{type.lifetime.size},
      data_{no_memory.data()},
      copy_kind_{copy_kind_of(type)},
      allocator_{&allocator} {}

Column::Column(Column&& other) noexcept
    : type_{other.type_},
      loops_{other.loops_},
      size_{other.size_},
      data_{std::exchange(other.data_, no_memory.data())},
      copy_kind_{other.copy_kind_},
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

void Column::destroy_rows(Row first, Row end) noexcept {
  if (type_->lifetime.destroy == nullptr) return;
  for (Row row = first; row < end; ++row) type_->lifetime.destroy(*type_, at(row));
}

void Column::construct(Row first, Row count) noexcept {
  for (Row row = first; row < first + count; ++row) type_->lifetime.construct(*type_, at(row));
}

}  // namespace tock::detail

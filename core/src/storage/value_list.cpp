#include <tock/core/detail/value_list.hpp>
#include <tock/core/result.hpp>

#include "../support/assert.hpp"
#include "../types/field_plan.hpp"

#include <algorithm>
#include <string>

namespace tock::detail {

void ValueList::assign(const std::byte* values, Row count) {
  clear();
  make_room(count);
  // Relocating a plain value leaves the original as it is.
  if (type().lifetime.relocate == nullptr) return append(const_cast<std::byte*>(values), count);
  for (; size_ < count; ++size_) type().lifetime.copy(type(), at(size_), values + size_ * type().size());
}

void ValueList::copy_rows(const std::byte* all, Row first, Row count, const FieldPlan* fields) {
  TOCK_ASSERT(first <= size_);
  const Lifetime& lifetime = type().lifetime;
  const Row end = first + count;
  if (end > size_) make_room(end - size_);
  if (lifetime.relocate == nullptr) {
    values_.take(first, count, {const_cast<std::byte*>(all) + first * lifetime.size, lifetime.size});
    size_ = std::max(size_, end);
    return;
  }
  const Row overwritten = std::min(end, size_);
  constexpr Row ahead = 16;
  for (Row row = first; row < overwritten; ++row) {
    const std::byte* const value = all + row * lifetime.size;
    if (fields != nullptr && row + ahead < overwritten) {
      fields->prefetch(at(row + ahead));
      fields->prefetch(value + ahead * lifetime.size);
    }
    if (fields != nullptr && fields->assign(at(row), value)) continue;
    // The copy is made past the end, so that a throw leaves no gap.
    if (size_ == capacity_) reallocate(size_ + 1);
    lifetime.copy(type(), at(size_), value);
    values_.overwrite({&row, 1}, {at(size_), 0});
  }
  for (; size_ < end; ++size_) lifetime.copy(type(), at(size_), all + size_ * lifetime.size);
}

void ValueList::grow(std::size_t count) {
  constexpr std::size_t most = std::size_t{1} << 31U;
  if (count > most - size_) {
    fail({.code = ErrorCode::limit_exceeded,
          .component = std::string{type().name},
          .detail = "at most " + std::to_string(most) + " events of one type can be waiting"});
  }
  reallocate(static_cast<Row>(std::clamp(std::size_t{2} * capacity_, size_ + count, most)));
}

EventList::EventList(const ComponentType& type, Allocator& allocator) noexcept
    : values{type, allocator}, targets{allocator} {}

std::byte* EventList::append_in_room(Entity target) noexcept {
  targets.push_back(target);
  return values.append();
}

void EventList::clear() noexcept {
  values.clear();
  targets.clear();
}

}  // namespace tock::detail

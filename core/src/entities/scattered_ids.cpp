#include <tock/core/detail/scattered_ids.hpp>

#include "../support/assert.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace tock::detail {

std::size_t ScatteredIds::home_of(Place place) const noexcept {
  const std::uint64_t spread = place * 0x9e3779b97f4a7c15U;
  return static_cast<std::size_t>((spread ^ spread >> 29U) * 0xbf58476d1ce4e5b9U >> 32U) & (slots_.size() - 1);
}

std::size_t ScatteredIds::probe(Place place) const noexcept {
  std::size_t index = home_of(place);
  while (slots_[index].cell != 0 && slots_[index].place != place) index = (index + 1) & (slots_.size() - 1);
  return index;
}

std::uint32_t ScatteredIds::find(Place place) const noexcept { return empty() ? 0 : slots_[probe(place)].cell; }

void ScatteredIds::make_room() {
  if (2 * (size_ + 1) > slots_.size()) rehash(std::max<std::size_t>(2 * slots_.size(), 16));
}

void ScatteredIds::insert(Place place, std::uint32_t cell) noexcept {
  TOCK_ASSERT(cell != 0 && find(place) == 0);
  slots_[probe(place)] = {place, cell};
  ++size_;
}

void ScatteredIds::erase(Place place) noexcept {
  const std::size_t mask = slots_.size() - 1;
  std::size_t gap = probe(place);
  TOCK_ASSERT(slots_[gap].cell != 0);
  // A later slot moves into the gap if the search for it passes there.
  for (std::size_t next = (gap + 1) & mask; slots_[next].cell != 0; next = (next + 1) & mask) {
    if (((next - home_of(slots_[next].place)) & mask) >= ((next - gap) & mask)) {
      slots_[gap] = slots_[next];
      gap = next;
    }
  }
  slots_[gap] = {};
  --size_;
}

void ScatteredIds::shrink() { rehash(empty() ? 0 : std::bit_ceil(2 * size_)); }

void ScatteredIds::rehash(std::size_t capacity) {
  const Vector<Slot> old = std::exchange(slots_, Vector<Slot>(capacity, slots_.get_allocator()));
  for (const Slot& slot : old) {
    if (slot.cell != 0) slots_[probe(slot.place)] = slot;
  }
}

}  // namespace tock::detail

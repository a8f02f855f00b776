#include <tock/core/detail/id_map.hpp>
#include <tock/core/detail/inline.hpp>

#include "../support/assert.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace tock::detail {

TOCK_DETAIL_INLINE inline std::size_t IdMap::home_of(std::uint64_t key) const noexcept {
  const std::uint64_t spread = key * 0x9e3779b97f4a7c15U;
  return static_cast<std::size_t>((spread ^ spread >> 29U) * 0xbf58476d1ce4e5b9U >> 32U) & (slots_.size() - 1);
}

TOCK_DETAIL_INLINE inline std::size_t IdMap::probe(std::uint64_t key) const noexcept {
  std::size_t index = home_of(key);
  while (slots_[index].value != 0 && slots_[index].key != key) index = (index + 1) & (slots_.size() - 1);
  return index;
}

std::uint32_t IdMap::find(std::uint64_t key) const noexcept { return empty() ? 0 : slots_[probe(key)].value; }

void IdMap::reserve(std::size_t keys) {
  if (2 * keys > slots_.size()) rehash(std::max<std::size_t>(std::bit_ceil(2 * keys), 16));
}

void IdMap::set(std::uint64_t key, std::uint32_t value) noexcept {
  Slot& slot = slots_[probe(key)];
  if (slot.value == 0) ++size_;
  TOCK_ASSERT(value != 0 && 2 * size_ <= slots_.size());
  slot = {key, value};
}

void IdMap::erase(std::uint64_t key) noexcept {
  const std::size_t mask = slots_.size() - 1;
  std::size_t gap = probe(key);
  TOCK_ASSERT(slots_[gap].value != 0);
  // A later slot moves into the gap if the search for it passes there.
  for (std::size_t next = (gap + 1) & mask; slots_[next].value != 0; next = (next + 1) & mask) {
    if (((next - home_of(slots_[next].key)) & mask) >= ((next - gap) & mask)) {
      slots_[gap] = slots_[next];
      gap = next;
    }
  }
  slots_[gap] = {};
  --size_;
}

void IdMap::shrink() { rehash(empty() ? 0 : std::bit_ceil(2 * size_)); }

void IdMap::rehash(std::size_t capacity) {
  const Vector<Slot> old = std::exchange(slots_, Vector<Slot>(capacity, slots_.get_allocator()));
  for (const Slot& slot : old) {
    if (slot.value != 0) slots_[probe(slot.key)] = slot;
  }
}

}  // namespace tock::detail

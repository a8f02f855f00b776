#include "streams.hpp"

#include <bit>

namespace tock::detail {

Entity Epoch::search(const Directory& directory) noexcept {
  while (cursor_ < start_of_stream(direct_streams.end())) {
    cursor_ = directory.skip_full(cursor_);
    const Place word = cursor_ - cursor_ % 64;
    const std::uint64_t vacant = ~directory.occupancy(word) >> (cursor_ % 64);
    if (vacant != 0) {
      const Place place = cursor_ + static_cast<unsigned>(std::countr_zero(vacant));
      cursor_ = place + 1;
      return make_entity(place, number_);
    }
    cursor_ = word + 64;
  }
  return {};
}

void Epoch::next_ids(const Directory& directory, std::span<Entity> ids) noexcept {
  for (auto id = ids.begin(); id != ids.end();) {
    const Entity first = *id++ = next_id(directory);
    if (!first) continue;
    const Place word = place_of(first) - place_of(first) % 64;
    std::uint64_t vacant = ~directory.occupancy(word) & ~std::uint64_t{1} << place_of(first) % 64;
    for (; vacant != 0 && id != ids.end(); vacant &= vacant - 1)
      *id++ = make_entity(word + static_cast<unsigned>(std::countr_zero(vacant)), number_);
    cursor_ = place_of(*(id - 1)) + 1;
  }
}

}  // namespace tock::detail

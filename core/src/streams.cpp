#include "streams.hpp"

#include <bit>

namespace tock::detail {

Entity Epoch::next_id(const Directory& directory) noexcept {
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

}  // namespace tock::detail

#include "ids.hpp"

namespace tock::detail {

IdSource::Word LaneIds::next_word() noexcept {
  while (next_ < start_of_stream(lane_streams.end())) {
    const Word word{make_entity(next_, engine_->epoch.number()), ~engine_->directory.occupancy(next_)};
    next_ += 64;
    if (next_ % slots_per_stream == 0) next_ += start_of_stream(stride_ - 1);
    if (word.vacant != 0) return word;
  }
  return exhausted;
}

void BufferIds::refresh(const Engine& engine) {
  if (end_ == 0 || epoch_ == engine.epoch.number()) return;
  occupied_.resize(engine.directory.extent(static_cast<std::uint32_t>(first_ >> slot_bits)) / 64);
  for (std::size_t word = 0; word < occupied_.size(); ++word)
    occupied_[word] = engine.directory.occupancy(first_ + 64 * word);
  epoch_ = engine.epoch.number();
  next_ = 0;
  forget_word();
}

IdSource::Word BufferIds::next_word() noexcept {
  while (next_ < end_) {
    const Word word{make_entity(first_ + 64 * next_, epoch_),
                    next_ < occupied_.size() ? ~occupied_[next_] : ~std::uint64_t{0}};
    ++next_;
    if (word.vacant != 0) return word;
  }
  return exhausted;
}

}  // namespace tock::detail

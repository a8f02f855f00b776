#include "ids.hpp"

namespace tock::detail {

IdSource::Word LaneIds::next_word() noexcept {
  while (next_ < start_of_stream(lane_streams.end())) {
    next_ = engine_->directory.skip_full(next_);
    const Word word{make_entity(next_, engine_->epoch.number()), ~engine_->directory.occupancy(next_)};
    next_ += 64;
    if (next_ % slots_per_stream == 0) next_ += start_of_stream(stride_ - 1);
    if (word.vacant != 0) return word;
  }
  return exhausted;
}

void BufferIds::refresh(const Engine& engine) {
  if (end_ == 0 || epoch_ == engine.epoch.number()) return;
  const Directory& directory = engine.directory;
  const Place first = directory.skip_full(start_of_stream(stream_));
  occupied_.resize((directory.end_of_use(stream_) - first) / 64);
  for (std::size_t word = 0; word < occupied_.size(); ++word) occupied_[word] = directory.occupancy(first + 64 * word);
  first_ = next_ = first;
  epoch_ = engine.epoch.number();
  forget_word();
}

IdSource::Word BufferIds::next_word() noexcept {
  while (next_ < end_) {
    const std::size_t index = (next_ - first_) / 64;
    const Word word{make_entity(next_, epoch_), ~(index < occupied_.size() ? occupied_[index] : 0)};
    next_ += 64;
    if (word.vacant != 0) return word;
  }
  return exhausted;
}

}  // namespace tock::detail

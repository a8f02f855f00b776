#include "ids.hpp"

namespace tock::detail {

IdSource::Word LaneIds::next_word() noexcept {
  while (next_ < start_of_stream(lane_streams.end())) {
    next_ = pipeline_->directory.skip_full(next_);
    const Word word{make_entity(next_, pipeline_->epoch.number()), ~pipeline_->directory.occupancy(next_)};
    next_ += 64;
    if (next_ % slots_per_stream == 0) next_ += start_of_stream(stride_ - 1);
    if (word.vacant != 0) return word;
  }
  return exhausted;
}

}  // namespace tock::detail

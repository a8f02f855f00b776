#include "buffer_streams.hpp"

#include <algorithm>
#include <utility>

namespace tock::detail {

void BufferIds::refresh(const Pipeline& pipeline) {
  if (end_ == 0 || epoch_ == pipeline.epoch.number()) return;
  const Directory& directory = pipeline.directory;
  const Place first = directory.skip_full(start_of_stream(stream_));
  occupied_.resize((directory.end_of_use(stream_) - first) / 64);
  for (std::size_t word = 0; word < occupied_.size(); ++word) occupied_[word] = directory.occupancy(first + 64 * word);
  first_ = next_ = first;
  epoch_ = pipeline.epoch.number();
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

void BufferIds::checkpoint() {
  checkpoint_.clear();
  if (end_ != 0) save(checkpoint_);
}

void BufferIds::save(Bytes& out) const {
  const Word begun = current_word();
  const bool is_begun = begun.vacant != 0;
  const std::span ahead = std::span{occupied_}.subspan(std::min<std::size_t>((next_ - first_) / 64, occupied_.size()));
  put(out, epoch_);
  put(out, static_cast<std::uint32_t>((next_ - start_of_stream(stream_)) / 64 - (is_begun ? 1 : 0)));
  put_varint(out, ahead.size() + (is_begun ? 1 : 0));
  if (is_begun) put(out, ~begun.vacant);
  for (const std::uint64_t word : ahead) put(out, word);
}

void BufferIds::load(ByteReader& saved) {
  epoch_ = saved.get<std::uint32_t>();
  first_ = next_ = start_of_stream(stream_) + 64 * Place{saved.get<std::uint32_t>()};
  occupied_.resize(saved.count(sizeof(std::uint64_t)));
  for (std::uint64_t& word : occupied_) word = saved.get<std::uint64_t>();
  if (epoch_ == 0 || epoch_ > epoch_mask || first_ > end_) saved.fail();
}

BufferIds& BufferStreams::grow(Streams& streams) {
  return *streams.emplace_back(
      std::make_shared<BufferIds>(static_cast<std::uint32_t>(buffer_streams.first + streams.size())));
}

std::shared_ptr<BufferIds> BufferStreams::lease(const Pipeline& pipeline) {
  auto chosen = std::ranges::find_if(streams_, [](const auto& ids) { return ids->awaits_heir_; });
  if (chosen == streams_.end())
    chosen = std::ranges::find_if(streams_, [](const auto& ids) { return ids.use_count() == 1; });
  if (chosen == streams_.end()) {
    if (streams_.size() == buffer_streams.count) return std::make_shared<BufferIds>();
    grow(streams_);
    chosen = streams_.end() - 1;
  }
  if (!std::exchange((*chosen)->awaits_heir_, false)) (*chosen)->refresh(pipeline);
  (*chosen)->checkpoint();
  return *chosen;
}

void BufferStreams::save(const Pipeline& pipeline, Bytes& out) const {
  for (const std::shared_ptr<BufferIds>& ids : streams_) {
    const bool leased = ids.use_count() != 1;
    const bool held = leased || ids->awaits_heir_;
    // The next buffer would start over.
    if (!held && ids->epoch_ != pipeline.epoch.number()) continue;
    put(out, static_cast<std::uint16_t>(ids->stream_));
    put(out, std::uint8_t{held});
    leased ? static_cast<void>(out += ids->checkpoint_) : ids->save(out);
  }
}

void BufferStreams::stage(std::uint32_t stream, ByteReader& saved) {
  if (stream < buffer_streams.first + staged_.size()) return saved.fail();
  while (grow(staged_).stream_ != stream) {
  }
  staged_.back()->awaits_heir_ = saved.get<std::uint8_t>() != 0;
  staged_.back()->load(saved);
}

void BufferStreams::restore() noexcept {
  for (const std::shared_ptr<BufferIds>& ids : streams_) ids->stale_ = true;
  streams_ = std::exchange(staged_, {});
}

}  // namespace tock::detail

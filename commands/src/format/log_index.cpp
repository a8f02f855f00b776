#include "log_index.hpp"

#include <algorithm>

namespace tock::detail {

namespace {

constexpr std::size_t stretch_size = 4 * sizeof(std::uint64_t);
/// The number of stretches, and the hash.
constexpr std::size_t index_end_size = 2 * sizeof(std::uint64_t);

}  // namespace

LogIndex LogIndex::of(const ByteSource& source, const FileHead& file) {
  if (std::optional<LogIndex> written = file.has_index() ? read(source) : std::nullopt) return std::move(*written);
  LogIndex index;
  index.damage = scan_frames(source, file, nullptr, [&](const FrameHead& head) {
    index.add(head);
    return true;
  });
  return index;
}

std::optional<LogIndex> LogIndex::read(const ByteSource& source) {
  Bytes bytes;
  if (source.size() < index_end_size || !source.read(source.size() - index_end_size, index_end_size, bytes))
    return std::nullopt;
  const auto count = load_number<std::uint64_t>(bytes.data());
  // Each stretch has a frame, which is larger than its place here.
  if (count == 0 || count > source.size() / (FrameHead::size + stretch_size)) return std::nullopt;
  const auto size = static_cast<std::size_t>(count * stretch_size + index_end_size);
  if (!source.read(source.size() - size, size, bytes) || !is_sealed(bytes)) return std::nullopt;

  LogIndex index;
  for (ByteReader reader{bytes}; index.stretches.size() < count;) {
    index.stretches.push_back({reader.get<std::uint64_t>(), reader.get<std::uint64_t>(), reader.get<std::uint64_t>(),
                               reader.get<std::uint64_t>()});
  }
  const auto is_out_of_order = [](const Stretch& first, const Stretch& second) {
    return first.offset >= second.offset || first.sequence >= second.sequence;
  };
  if (std::ranges::adjacent_find(index.stretches, is_out_of_order) != index.stretches.end()) return std::nullopt;
  return index;
}

void LogIndex::add(const FrameHead& head) {
  if (head.is_key) stretches.push_back({head.offset, head.sequence, head.tick, head.tick});
  Stretch& last = stretches.back();
  last.least_tick = std::min(last.least_tick, head.tick);
  last.most_tick = std::max(last.most_tick, head.tick);
  last_tick = head.tick;
}

std::uint64_t LogIndex::encoded_size() const noexcept { return stretches.size() * stretch_size + index_end_size; }

Bytes LogIndex::encode() const {
  Bytes bytes;
  for (const auto& [offset, sequence, least_tick, most_tick] : stretches) {
    for (const std::uint64_t number : {offset, sequence, least_tick, most_tick}) put(bytes, number);
  }
  put<std::uint64_t>(bytes, stretches.size());
  seal(bytes);
  return bytes;
}

}  // namespace tock::detail

#include "log_reader.hpp"

#include "delta.hpp"
#include "entry.hpp"

#include <algorithm>
#include <utility>

namespace tock::detail {

namespace {

bool are_well_formed(std::string_view entries) {
  EntryReader reader{entries};
  for (LogEntry entry; reader.next(entry);) {
  }
  return !reader.failed();
}

Error with_last_tick(Error error, std::uint64_t tick) {
  error.detail += "; the last whole tick is " + std::to_string(tick);
  return error;
}

}  // namespace

Result<std::unique_ptr<LogReader>> LogReader::open(const std::string& path, SaveTail tail) {
  Result<ByteSource> source = ByteSource::open(path);
  if (!source) return std::move(source).error();
  return open(std::move(*source), tail);
}

Result<std::unique_ptr<LogReader>> LogReader::open(ByteSource source, SaveTail tail) {
  const Result<FileHead> file = read_file_head(source);
  if (!file) return file.error();
  auto reader = std::make_unique<LogReader>(std::move(source), *file);
  const Result<void> played =
      read_frame_head(reader->source_, nullptr).and_then([&](const std::optional<FrameHead>& first) {
        return reader->play(*first);
      });
  if (!played) return played.error();
  if (tail == SaveTail::refused || !reader->head_.is_last()) {
    if (std::optional<Error> damage = reader->save_damage()) return std::move(*damage);
  }
  return reader;
}

std::optional<Error> LogReader::save_damage() const {
  if (file_.kind != FileKind::save || (head_.is_last() && head_.end() == source_.size())) return std::nullopt;
  return damaged_at(source_, head_.end(), "a saved world is one record, and nothing else");
}

Result<void> LogReader::play(const FrameHead& head) {
  if (Result<void> unpacked = unpacker_.unpack(source_, head, payload_); !unpacked) return unpacked;
  ByteReader payload{payload_};
  const std::string_view entries = payload_.empty() ? std::string_view{} : payload.text();
  if (payload.failed() || !are_well_formed(entries))
    return damaged_at(source_, head.offset, "a record's commands are malformed");
  if (head.has_state || !payload.rest().empty()) {
    if (Result<void> played = play_state(head, payload.rest()); !played)
      return damaged_at(source_, head.offset, played.error().detail);
  }
  entries_ = entries;
  head_ = head;
  if (head.is_key) key_ = head;
  return {};
}

Result<void> LogReader::play_state(const FrameHead& head, std::string_view delta) {
  if (head.has_state && !head.is_key && contents() == nullptr)
    return damaged("a record changes a state that the log does not have");
  contents_.reset();
  if (head.is_key) image_.clear();
  if (!apply_delta(delta, image_)) return damaged("a record's state is malformed, or past the limit of 2 GiB");
  Result<Contents> contents = Contents::of(image_);
  if (!contents) return contents.error();
  if (head.has_state && (contents->clock().tick != head.tick || contents->checksum() != head.checksum ||
                         strict_hash_of(image_) != head.strict_hash)) {
    return damaged("the state of tick " + std::to_string(head.tick) + " does not have its recorded hashes");
  }
  contents_ = std::move(*contents);
  return {};
}

Result<bool> LogReader::next() {
  const Result<std::optional<FrameHead>> head = read_frame_head(source_, &head_);
  if (head && !*head) return false;
  const Result<void> played = head ? play(**head) : head.error();
  if (played) return true;
  // The image may be half changed.
  if (!contents_) static_cast<void>(play_from(FrameHead{key_}, head_.sequence));
  return with_last_tick(played.error(), head_.tick);
}

Result<void> LogReader::play_from(const FrameHead& key, std::uint64_t sequence) {
  Result<void> played = play(key);
  while (played && head_.sequence != sequence) {
    played = read_frame_head(source_, &head_).and_then([this](const std::optional<FrameHead>& head) {
      return head ? play(*head) : damaged_at(source_, head_.offset, "the file has changed while it was read");
    });
  }
  return played;
}

Result<void> LogReader::seek(std::uint64_t tick, bool for_entries) {
  if (std::optional<Error> damage = save_damage()) return std::move(*damage);
  FrameHead key;
  std::optional<std::pair<FrameHead, std::uint64_t>> found;
  std::uint64_t least = head_.tick;
  std::uint64_t most = head_.tick;
  std::uint64_t last = head_.tick;
  const std::optional<Error> damage = scan([&](const FrameHead& head) {
    if (head.is_key) key = head;
    const bool passed_over = head.kind == FrameKind::stop || (for_entries && found && head.kind == FrameKind::restore);
    if (head.tick == tick && !passed_over) found = {key, head.sequence};
    least = std::min(least, head.tick);
    most = std::max(most, last = head.tick);
  });
  if (!found && damage && tick > most) return with_last_tick(*damage, last);
  if (!found) {
    return Error{.code = ErrorCode::invalid_argument,
                 .detail = source_.name() + " has no tick " + std::to_string(tick) + ". Its ticks are from " +
                           std::to_string(least) + " to " + std::to_string(most)};
  }
  if (found->first.offset != key_.offset || found->second < head_.sequence) {
    const FrameHead was = head_;
    if (Result<void> played = play(found->first); !played) {
      if (!contents_) static_cast<void>(play_from(FrameHead{key_}, was.sequence));
      return played;
    }
  }
  while (head_.sequence != found->second) {
    const Result<bool> moved = next();
    if (!moved) return moved.error();
    if (!*moved) break;
  }
  return {};
}

std::optional<std::uint64_t> LogReader::deepest_restore() const {
  std::optional<std::uint64_t> deepest;
  std::uint64_t furthest = 0;
  scan([&](const FrameHead& head) {
    furthest = std::max(furthest, head.tick);
    if (head.kind == FrameKind::restore) deepest = std::max(deepest.value_or(0), furthest - head.tick);
  });
  return deepest;
}

}  // namespace tock::detail

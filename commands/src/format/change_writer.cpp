#include "change_writer.hpp"

#include "core_support.hpp"
#include "executors/batches.hpp"
#include "limits.hpp"

#include <algorithm>

namespace tock::detail {

RowCount ChangeWriter::Update::after() const noexcept {
  if (whole != nullptr) return whole->count;
  return tracked.empty() ? RowCount{} : tracked[0].part->count;
}

std::uint32_t ChangeWriter::Update::width() const noexcept {
  if (whole != nullptr) return whole->width;
  return tracked.empty() ? old->second.width : tracked[0].part->width;
}

void ChangeWriter::write(const Next& next, Executor* executor, Bytes& out) {
  has_new_types_ = false;
  scratches_.resize(std::max(scratches_.size(), thread_count_of(executor)));
  std::vector<Update> updates = list_updates(next);
  std::vector<Update> removals = list_removals(next, updates);
  KeyWriter keys;
  write_all(removals, next, executor, keys, out);
  write_all(updates, next, executor, keys, out);
  removed_.clear();
  if (!next.is_key) return;
  // All steps are zero now, and only a key frame has so many outputs.
  state_.steps.clear();
  outputs_ = {};
}

/// In the order of their keys.
std::vector<ChangeWriter::Update> ChangeWriter::list_updates(const Next& next) {
  std::vector<Update> updates;
  for (const auto& [key, rows] : next.image) updates.push_back({&key, &rows});
  if (next.tracker == nullptr) return updates;
  for (auto left = next.tracker->changed_chunks(); !left.empty();) {
    std::size_t count = 1;
    while (count < left.size() && left[count].part == left[0].part) ++count;
    updates.push_back({&left[0].part->key, nullptr, left.first(count)});
    left = left.subspan(count);
  }
  std::ranges::sort(updates, [](const Update& left, const Update& right) { return *left.key < *right.key; });
  return updates;
}

/// A part whose width changes is removed, and then made again.
std::vector<ChangeWriter::Update> ChangeWriter::list_removals(const Next& next, std::span<const Update> updates) const {
  const auto key_of = [](const Update& update) -> const PartKey& { return *update.key; };
  std::vector<Update> removals;
  const auto check = [&](const Image::value_type& part) {
    const auto update = std::ranges::lower_bound(updates, part.first, {}, key_of);
    if (update == updates.end() || *update->key != part.first || update->width() != part.second.width)
      removals.push_back({&part.first});
  };
  const Image& image = state_.image;
  if (next.tracker == nullptr) {
    std::ranges::for_each(image, check);
    return removals;
  }
  static_assert(!PartTracker::tracks(PartKind::clock) && !PartTracker::tracks(PartKind::keeper));
  std::for_each(image.lower_bound({PartKind::keeper}), image.end(), check);
  for (const PartTracker::Part& gone : next.tracker->gone_parts()) check(*image.find(gone.key));
  std::ranges::sort(removals, {}, key_of);
  return removals;
}

void ChangeWriter::write_all(std::span<Update> updates, const Next& next, Executor* executor, KeyWriter& keys,
                             Bytes& out) {
  jobs_.clear();
  for (Update& update : updates) add_jobs(update);
  outputs_.resize(std::max(outputs_.size(), jobs_.size()));
  const auto bytes_of = [this](std::size_t index) -> std::optional<std::size_t> {
    const Job& job = jobs_[index];
    if (job.tracked != nullptr) return job.tracked->shareable_bytes();
    return job.update->old->second.chunk(job.chunk).bytes.size();
  };
  run_in_batches(executor, jobs_.size(), bytes_of, [&](std::size_t index, std::size_t thread) {
    outputs_[index].clear();
    run(jobs_[index], next, scratches_[thread], outputs_[index]);
  });
  for (const Update& update : updates) finish(update, keys, out);
}

void ChangeWriter::add_jobs(Update& update) {
  const auto [old, is_new] = state_.image.try_emplace(*update.key);
  update.old = old;
  Rows& rows = old->second;
  if (is_new) rows.width = update.width();
  update.before = is_new ? RowCount{} : rows.count;
  if (!is_new) size_ -= size_of(old->first, rows);
  const std::uint32_t count = update.after().value_or(0);
  const std::uint32_t covered = std::max(rows.count, count);
  if (rows.width != Rows::ragged) {
    update.steps = &state_.steps[*update.key];
    cover_words(rows, *update.steps, covered);
  }
  update.first_job = jobs_.size();
  for (const PartTracker::ChangedChunk& chunk : update.tracked) jobs_.push_back({&update, chunk.number, &chunk});
  for (Row chunk = update.tracked.empty() ? 0 : chunks_for(count); chunk < chunks_for(covered); ++chunk)
    jobs_.push_back({&update, chunk, nullptr});
  update.end_job = jobs_.size();
}

/// Leaves `out` empty if the chunk is to be left out.
void ChangeWriter::run(const Job& job, const Next& next, Scratch& scratch, Bytes& out) {
  const Update& update = *job.update;
  Rows& rows = update.old->second;
  RowsView now;
  if (job.tracked != nullptr) now = next.tracker->read(*job.tracked, scratch.reading);
  if (update.whole != nullptr) now = update.whole->chunk(job.chunk);
  if (rows.width == Rows::ragged) return encode_row_changes(rows.chunk(job.chunk), now, out);

  const Words words = words_of(rows, *update.steps, job.chunk);
  TOCK_ASSERT(now.bytes.size() <= words.steps.size_bytes());
  const std::size_t first_row = std::size_t{job.chunk} * chunk_rows;
  const std::size_t shared_rows = std::min(update.before.value_or(0), update.after().value_or(0));
  const bool is_resized = shared_rows < std::min<std::size_t>(rows.count, first_row + chunk_rows);
  const bool is_same = !is_resized && std::string_view{words.bytes, now.bytes.size()} == now.bytes;
  if (is_same && !next.is_key) return;

  if (now.bytes.size() != words.steps.size_bytes()) {
    scratch.padded = now.bytes;
    scratch.padded.resize(words.steps.size_bytes());
    now.bytes = scratch.padded;
  }
  // A word that comes or goes has no step, so that going backward finds it as it was.
  const std::size_t first_stopped =
      next.is_key ? 0 : words_for((std::max(shared_rows, first_row) - first_row) * rows.width);
  if (!encode_word_changes(words, now.bytes, first_stopped, out) && is_same) out.clear();
}

void ChangeWriter::finish(const Update& update, KeyWriter& keys, Bytes& out) {
  chunks_.clear();
  for (std::size_t job = update.first_job; job < update.end_job; ++job) {
    if (outputs_[job].empty()) continue;
    put_varint(chunks_, jobs_[job].chunk);
    put_text(chunks_, outputs_[job]);
  }
  auto& [key, rows] = *update.old;
  const RowCount after = update.after();
  const bool has_changed = !chunks_.empty() || update.before != after;
  if (rows.width != Rows::ragged) {
    trim_words(rows, *update.steps, after.value_or(0));
  } else if (has_changed) {
    [[maybe_unused]] const bool fits = change_ragged_rows(rows, after.value_or(0), chunks_, Direction::forward);
    TOCK_ASSERT(fits);
  }
  if (after) size_ += size_of(key, rows);
  if (!has_changed) return;
  has_new_types_ = has_new_types_ || (after && (key.kind == PartKind::type || key.kind == PartKind::local_type));
  keys.write(key, out);
  put_width(out, rows.width);
  put_count(out, update.before);
  put_count(out, after);
  put_text(out, chunks_);
  if (after) return;
  state_.steps.erase(key);
  removed_.push_back(state_.image.extract(update.old));
}

}  // namespace tock::detail

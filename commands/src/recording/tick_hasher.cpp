#include "tick_hasher.hpp"

#include "executors/batches.hpp"

#include <algorithm>

namespace tock::detail {

Result<std::uint64_t> TickHasher::hash(const Engine& engine, Executor* executor) {
  if (Result<void> captured = capture(engine, untracked_, {}, Captured::untracked_hashed); !captured)
    return std::move(captured).error();
  // Codecs are the game's code.
  const StructureLock lock{*engine.owner};
  tracker_.update(engine, false, &tracked_sum_);
  scratches_.resize(std::max(scratches_.size(), thread_count_of(executor)));
  const std::span<const PartTracker::ChangedChunk> chunks = tracker_.changed_chunks();
  run_in_batches(
      executor, chunks.size(), [&](std::size_t index) { return chunks[index].shareable_bytes(); },
      [&](std::size_t index, std::size_t thread) {
        const auto [part, number] = chunks[index];
        const RowsView rows = tracker_.read(chunks[index], scratches_[thread]);
        part->chunks[number].hash = tick_hash_term(rows.bytes, part->seed, number);
      });

  for (const PartTracker::Part& gone : tracker_.gone_parts()) tracked_sum_ -= gone.hash;
  for (PartTracker::Part* part : tracker_.changed_parts()) {
    tracked_sum_ -= std::exchange(part->hash, 0);
    for (const PartTracker::Chunk& chunk : part->chunks) part->hash += chunk.hash;
    tracked_sum_ += part->hash;
  }
  return tracked_sum_ + tick_hash_of(untracked_);
}

}  // namespace tock::detail

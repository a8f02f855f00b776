#pragma once

#include "../types/chunk_hasher.hpp"
#include "keeper_terms.hpp"
#include "settled_marks.hpp"
#include "state.hpp"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace tock::detail {

/// The checksum of a world or of one of its snapshots, without `keeper_terms`.
///
/// It is a sum, whose terms the world keeps for each chunk, page of a mirror and resource. Only those whose version has
/// changed are worked out again, in jobs that any threads may run at once. The world must not change meanwhile.
class Checksum {
 public:
  /// Of the world itself if `snapshot` is null.
  Checksum(const Engine& engine, const State* snapshot, std::size_t threads);

  [[nodiscard]] std::size_t job_count() const noexcept { return chunks_.size() + mirrors_.size() + resources_.size(); }
  void run(std::size_t job, std::size_t thread);
  /// Once all jobs have run.
  [[nodiscard]] std::uint64_t total() const noexcept;

 private:
  /// A term to be worked out, and where to keep it.
  struct Term {
    CachedSum* cache;  ///< May be null.
    Version version;
    std::uint64_t sum = 0;

    void set(std::uint64_t value) noexcept;
  };

  struct ChunkJob {
    Term term;
    std::span<Component* const> components;
    std::size_t first_column;  ///< In `columns_`.
    const Entity* ids;         ///< From the table's first row.
    Row first;
    Row count;
    std::vector<SparseValue> sparse_values{};
    /// Each with the end of its values.
    std::vector<std::pair<const Component*, std::size_t>> sparse_components{};

    void add_sparse(const Component& component, Row row, const std::byte* value);
  };

  struct MirrorJob {
    const Keeper* keeper;
    std::vector<std::pair<PagedMirror::Page, Term>> pages{};
  };

  struct ResourceJob {
    Term term;
    const Component* component;
    const std::byte* value;
  };

  struct Scratch {
    ChunkHasher hasher;
    std::vector<HashedColumn> columns;
    ByteBuffer bytes;
  };

  /// Whether the cache has the term, which is then counted.
  [[nodiscard]] bool take_cached(const Term& term) noexcept;
  void add_table(Table& table);
  void add_table(const TableState& table);
  void add_chunk(TableId table, ChunkJob job);
  /// Whether the type is part of the state that is hashed.
  [[nodiscard]] bool counts(const Component& component) const noexcept;
  /// Whether it also has the same holders and values in the world as in that state.
  [[nodiscard]] bool is_as_in_world(const Component& sparse) const noexcept;
  void add_sparse_values();
  void look_up_sparse_values();
  void add_resource(Component& component);
  void add_mirror(Component& component);

  void run_chunk(ChunkJob& job, Scratch& scratch) const;
  void run_mirror(MirrorJob& job) const;

  const Engine* engine_;
  const State* snapshot_;
  SettledMarks marks_;
  std::uint64_t known_ = 0;
  std::vector<const std::byte*> columns_;
  std::vector<ChunkJob> chunks_;
  std::vector<std::vector<std::uint32_t>> job_of_chunk_;  ///< By table and chunk: one more than the index, or zero.
  std::vector<MirrorJob> mirrors_;
  std::vector<ResourceJob> resources_;
  std::vector<Scratch> scratches_;
};

}  // namespace tock::detail

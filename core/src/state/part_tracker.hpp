#pragma once

#include "image.hpp"
#include "stamp_ranks.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

namespace tock::detail {

/// Follows the large parts of a world's image without making that image: the columns of tables and sparse storages,
/// and the resources. It tells which of their chunks may have changed, and reads those in place.
///
/// It serves one world, which must be between ticks, and must not change between `update` and the last `read`.
class PartTracker {
 public:
  struct Chunk {
    Version version = 0;
    Stamp latest_stamp = 0;     ///< Of stamps.
    bool was_all_seen = false;  ///< Of stamps: whether all were stored as 1.
    std::uint64_t hash = 0;     ///< For the tracker's user.
  };

  struct Part {
    Part(PartKey its_key, std::uint32_t its_width, const Component* its_component, bool reading_calls_game)
        : component{its_component},
          seed{tick_hash_seed(its_key)},
          width{its_width},
          calls_game{reading_calls_game},
          key{std::move(its_key)} {}

    // What each tick needs comes first.
    const Component* component;  ///< Null for the ids of a table.
    const Table* table = nullptr;
    std::vector<Chunk> chunks;
    std::uint64_t seed;      ///< Of its terms in the tick hash.
    std::uint64_t hash = 0;  ///< The sum of those terms, if the tracker's user wants it.
    std::uint32_t width;
    Row count = 0;
    bool calls_game;           ///< Whether reading runs a codec or a keeper, which only the world's thread may.
    bool is_in_place = false;  ///< Whether a table holds its rows just as the image does.
    PartKey key;
  };

  struct ChangedChunk {
    Part* part;
    Row number;

    /// About how many bytes reading it goes through. Null if only the world's thread may read it.
    [[nodiscard]] std::optional<std::size_t> shareable_bytes() const noexcept {
      constexpr std::size_t usual_ragged_row = 64;
      if (part->calls_game) return std::nullopt;
      return std::min(chunk_rows, part->count - number * chunk_rows) *
             (part->width == Rows::ragged ? usual_ragged_row : part->width);
    }
  };

  /// One for each thread that reads.
  struct Scratch {
    std::vector<Entity> sources;
    std::vector<Entity> next;
    Bytes bytes;
    ByteBuffer values;
    std::vector<std::size_t> ends;
  };

  /// Whether parts of this kind are followed. `capture` gives the others.
  [[nodiscard]] static constexpr bool tracks(PartKind kind) noexcept {
    return kind >= PartKind::ids && kind <= PartKind::resource;
  }

  /// Finds what has changed since the last call. With `anew`, all parts count as gone, and as made again. Every type
  /// that the world holds must have a field list.
  ///
  /// With `sum_of_hashes`, a small part is not listed as changed. It gets its term of the tick hash at once, while its
  /// table is still in the cache, and the sum follows.
  void update(const Engine& engine, bool anew = false, std::uint64_t* sum_of_hashes = nullptr);

  /// The parts that are new, have another number of rows, or have a changed chunk.
  [[nodiscard]] std::span<Part* const> changed_parts() const noexcept { return changed_parts_; }
  /// In the order of `changed_parts`, and then by number.
  [[nodiscard]] std::span<const ChangedChunk> changed_chunks() const noexcept { return changed_chunks_; }
  /// A new part may have the key of one of these.
  [[nodiscard]] std::span<const Part> gone_parts() const noexcept { return gone_; }

  /// The rows of a changed chunk, valid until `scratch` is used again. Each must be read before the next `update`.
  /// Threads may read different chunks at once.
  [[nodiscard]] RowsView read(ChangedChunk chunk, Scratch& scratch) const;

 private:
  /// The parts of a table, a sparse storage or a resource.
  struct Group {
    std::vector<Part> parts;  ///< One for each column of its `RowChunks`, and then those of side storage.
    /// The column that each part of side storage follows. Such a part can also change while the rows do not.
    std::vector<std::size_t> side_columns;
    std::size_t columns = 0;  ///< How many parts come before those.
    Version version = 0;
    std::uint64_t seen_at = 0;
  };

  /// Which rows of a relation may have another next source.
  struct MirrorChanges {
    std::vector<Version> pages;
    bool all = true;
    std::vector<std::pair<TableId, Row>> chunks;  ///< Sorted. A sparse storage has `no_table`.
  };

  using Components = std::vector<const Component*>;
  using Groups = std::map<Components, Group>;

  /// The group that a table's id last stood for.
  struct Guess {
    Groups::value_type* group = nullptr;
    const Table* table = nullptr;
    std::uint64_t order_version = 0;  ///< While the world's tables have this one, the guess holds.
  };

  [[nodiscard]] bool parts_are_outdated(const StampRanks& ranks) const;
  void find_mirror_changes(const Component& relation, MirrorChanges& changes) const;
  [[nodiscard]] Groups::value_type& group_of(std::span<Component* const> components);
  [[nodiscard]] Group& group_of(const Table& table);
  void update_group(Group& group, const Table* table, Row size, const RowChunks& versions);
  [[nodiscard]] bool hash_if_small(Part& part, const Table* table, Row size) const;
  void update_part(Part& part, const Table* table, Row size, const RowChunks& versions, std::size_t column);
  [[nodiscard]] bool side_storage_changed(const Part& part, Row number) const;
  void update_resource(const Component& component);
  void drop_unseen_groups();

  [[nodiscard]] std::span<const Entity> entities_of(const Part& part, Row first, Row count, Scratch& scratch) const;

  const Engine* engine_ = nullptr;
  std::uint64_t* sum_of_hashes_ = nullptr;  ///< During an update.
  StampRanks ranks_;
  std::size_t keeper_count_ = 0;
  std::uint64_t updates_ = 0;
  std::size_t seen_groups_ = 0;
  Groups groups_;
  std::vector<Guess> by_table_;
  std::map<const Component*, Group> resources_;
  std::map<const Component*, MirrorChanges> mirrors_;

  std::vector<Part*> changed_parts_;
  std::vector<ChangedChunk> changed_chunks_;
  std::vector<Part> gone_;
};

}  // namespace tock::detail

#pragma once

#include <tock/commands/detail/id_source.hpp>

#include "core_apply.hpp"
#include "core_support.hpp"

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace tock::detail {

/// The ids of a `CommandBuffer`. It works from a copy of its stream's occupancy, so that recording never reads the
/// world. The copy stays true enough: nobody else fills a slot there.
class BufferIds final : public IdSource {
 public:
  /// One without a stream, whose spawns are all rejected.
  BufferIds() noexcept = default;
  explicit BufferIds(std::uint32_t stream) noexcept : stream_{stream}, end_{start_of_stream(stream + 1)} {}

  /// Starts over if the epoch has moved on. No spawn with one of its ids may be waiting.
  void refresh(Pipeline& pipeline);

  /// Notes where it stands, while nobody records. A snapshot takes that, since another thread may be recording by then.
  void checkpoint() noexcept { checkpoint_ = position(); }

  /// Whether a restore has taken its stream away.
  [[nodiscard]] bool is_stale() const noexcept { return stale_; }

 private:
  friend class BufferStreams;

  Word next_word() noexcept override;
  /// How far it has dealt.
  struct Position {
    Place next = 0;
    std::uint64_t vacant = 0;  ///< In the word before `next`.
  };

  [[nodiscard]] Position position() const noexcept { return {next_, current_word().vacant}; }
  void update_copy(Directory& directory);
  void save(Position position, Bytes& out) const;
  void load(ByteReader& saved);

  std::uint32_t stream_ = 0;
  Place first_ = 0;  ///< Where the copy starts.
  Place next_ = 0;
  Place end_ = 0;
  std::uint32_t epoch_ = 0;
  std::vector<std::uint64_t> occupied_;
  std::optional<std::uint64_t> deaths_seen_;  ///< Null unless the copy is of the whole stream, as the world had it.
  Place dealt_from_ = 0;                      ///< Where it started to deal after the last refresh.
  Position checkpoint_;
  bool awaits_heir_ = false;  ///< Whether a buffer held it in the state that was restored.
  bool stale_ = false;
};

/// Deals streams to buffers, on the world's thread.
class BufferStreams {
 public:
  /// The lowest that waits for an heir, which goes on where the restored state was. Otherwise the lowest that is free.
  [[nodiscard]] std::shared_ptr<BufferIds> lease(Pipeline& pipeline);

  /// Has each stream read all of its occupancy again, at its next refresh.
  void forget_copies() noexcept;

  // These are a part of `CommandLayer`'s functions.
  void save(const Pipeline& pipeline, Bytes& out) const;
  void start_staging() noexcept { staged_.clear(); }
  void stage(std::uint32_t stream, ByteReader& saved);
  void restore() noexcept;

 private:
  using Streams = std::vector<std::shared_ptr<BufferIds>>;

  static BufferIds& grow(Streams& streams);

  Streams streams_;
  Streams staged_;
};

}  // namespace tock::detail

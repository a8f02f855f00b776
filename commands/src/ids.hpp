#pragma once

#include <tock/commands/detail/id_source.hpp>

#include "engine.hpp"

#include <cstdint>
#include <vector>

// The three kinds of spawner. Each has streams of its own, and takes their vacant slots in order.
namespace tock::detail {

/// One lane, for one phase. It reads the world, whose structure stands still while systems run. When its stream is
/// full it goes on `stride` streams further, which is past those of all the other lanes.
class LaneIds final : public IdSource {
 public:
  LaneIds(const Engine& engine, std::uint32_t stream, std::uint32_t stride) noexcept
      : engine_{&engine}, next_{start_of_stream(stream)}, stride_{stride} {}

 private:
  Word next_word() noexcept override;

  const Engine* engine_;
  Place next_;
  std::uint32_t stride_;
};

/// Hooks, which share the cursor of direct spawns.
class HookIds final : public IdSource {
 public:
  explicit HookIds(Engine& engine) noexcept : engine_{&engine} {}

 private:
  Word next_word() noexcept override { return {engine_->epoch.next_id(engine_->directory), 1}; }

  Engine* engine_;
};

/// A `CommandBuffer`. It works from a copy of its stream's occupancy, so that recording never reads the world. The copy
/// stays true enough: nobody else fills a slot there.
class BufferIds final : public IdSource {
 public:
  /// One without a stream, whose spawns are all rejected.
  BufferIds() noexcept = default;
  explicit BufferIds(std::uint32_t stream) noexcept : stream_{stream}, end_{start_of_stream(stream + 1)} {}

  /// Starts over if the epoch has moved on. No spawn with one of its ids may be waiting.
  void refresh(const Engine& engine);

 private:
  Word next_word() noexcept override;

  std::uint32_t stream_ = 0;
  Place first_ = 0;  ///< Where the copy starts.
  Place next_ = 0;
  Place end_ = 0;
  std::uint32_t epoch_ = 0;
  std::vector<std::uint64_t> occupied_;
};

}  // namespace tock::detail

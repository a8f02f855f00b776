#pragma once

#include <tock/commands/detail/id_source.hpp>

#include "core_apply.hpp"

#include <cstdint>

// The spawners inside a tick. Each has streams of its own, and takes their vacant slots in order.
namespace tock::detail {

/// One lane, for one phase. It reads the world, whose structure stands still while systems run. When its stream is
/// full it goes on `stride` streams further, which is past those of all the other lanes.
class LaneIds final : public IdSource {
 public:
  LaneIds(const Pipeline& pipeline, std::uint32_t stream, std::uint32_t stride) noexcept
      : pipeline_{&pipeline}, next_{start_of_stream(stream)}, stride_{stride} {}

 private:
  Word next_word() noexcept override;

  const Pipeline* pipeline_;
  Place next_;
  std::uint32_t stride_;
};

/// Hooks, which share the cursor of direct spawns.
class HookIds final : public IdSource {
 public:
  explicit HookIds(Pipeline& pipeline) noexcept : pipeline_{&pipeline} {}

 private:
  Word next_word() noexcept override { return {pipeline_->epoch.next_id(pipeline_->directory), 1}; }

  Pipeline* pipeline_;
};

}  // namespace tock::detail

#pragma once

#include <tock/commands/detail/id_source.hpp>

#include "state/engine.hpp"

#include <cstdint>

// The spawners inside a tick. Each has streams of its own, and takes their vacant slots in order.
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

}  // namespace tock::detail

#pragma once

#include <tock/commands/detail/tape.hpp>

#include "engine.hpp"
#include "system_order.hpp"

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace tock::detail {

/// A contiguous run of one system's rows, or the whole of a whole system.
struct Lane {
  const System* system;
  SystemBody* body;
  std::size_t first_chunk;
  std::size_t end_chunk;
  std::uint32_t stream;  ///< Zero if the system takes no `Commands`.
  RunList commands{};
};

/// A schedule worked out for one world: which systems may overlap, and how their rows are cut into lanes.
class TickPlan {
 public:
  [[nodiscard]] static Result<std::unique_ptr<TickPlan>> make(std::vector<OrderedSystem> order, Engine& engine);

  [[nodiscard]] bool is_for(const Engine& engine) const noexcept {
    return world_ == engine.owner && world_types_ == engine.registry.runtime_types();
  }

  /// Cuts the lanes again, if the world's structure has changed.
  [[nodiscard]] Result<void> update(const Engine& engine) {
    if (cut_for_ == engine.structure_version) return {};
    return cut_lanes(engine);
  }

  /// In schedule order, which is the order of their commands.
  [[nodiscard]] std::span<Lane> lanes() noexcept { return lanes_; }
  [[nodiscard]] std::span<const Chunk> chunks_of(const Lane& lane) const noexcept {
    return std::span{chunks_}.subspan(lane.first_chunk, lane.end_chunk - lane.first_chunk);
  }
  [[nodiscard]] std::uint32_t recording_lanes() const noexcept { return recording_lanes_; }

  /// The lanes of one wave may overlap. A wave starts when the one before it has ended.
  [[nodiscard]] std::span<const std::vector<std::size_t>> waves() const noexcept { return waves_; }

 private:
  struct Bound {
    const System* system;
    std::size_t wave;
    std::vector<const Storage*> storages{};
    std::vector<const Table*> tables{};
  };

  [[nodiscard]] Result<void> cut_lanes(const Engine& engine);
  void cut_system(const Engine& engine, std::size_t position);
  void add_lane(std::size_t position, std::size_t first_chunk);

  const World* world_ = nullptr;
  std::shared_ptr<const RuntimeTypes> world_types_;  ///< Unlike an address, no later world can have the same.
  std::vector<Bound> systems_;
  std::vector<std::pair<const Component*, const System*>> resources_;
  std::size_t matched_tables_ = 0;
  std::optional<std::uint64_t> cut_for_;
  std::vector<Lane> lanes_;
  std::vector<Chunk> chunks_;
  std::vector<std::vector<std::size_t>> waves_;
  std::uint32_t recording_lanes_ = 0;
};

}  // namespace tock::detail

#pragma once

#include <tock/commands/parallel.hpp>

#include "apply/applier.hpp"
#include "profile_scope.hpp"

#include <array>
#include <optional>

namespace tock::detail {

/// The parallel loops of one run of one whole system.
class NestedLanes {
 public:
  /// What the system runs with. Its lanes take the `max_lanes` streams after its own.
  struct Host {
    World& world;
    Executor& executor;
    std::deque<Arena>& arenas;
    const Context& context;
    Recorder& recorder;
    RunList& commands;  ///< Takes what the system and the lanes have recorded, up to the end of each loop.
    std::uint32_t stream;
    std::uint32_t stride;
    Profiler* profiler;
    Profiler::Zone zone;
  };

  explicit NestedLanes(const Host& host) noexcept : host_{host} {}

  void run(const ErasedLoop& loop, std::size_t grain, const ScratchList& scratch);

 private:
  struct alignas(64) LaneState {
    std::optional<LaneIds> ids;  ///< They go on from loop to loop.
    RunList commands;
  };

  Host host_;
  std::array<LaneState, max_lanes> lanes_;
};

}  // namespace tock::detail

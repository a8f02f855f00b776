#include "core_support.hpp"
#include "nested_lanes.hpp"

#include <utility>

namespace tock::detail {

namespace {

/// A loop's match and lanes, in memory that is borrowed from the world.
class LoopCut {
 public:
  LoopCut(World& world, const ErasedLoop& loop)
      : loop_{&loop},
        match_{Engine::of(world), loop.terms},
        spare_{&Applier::of(world).spare_cut},
        cut_{std::move(*spare_)} {}
  LoopCut(const LoopCut&) = delete;
  LoopCut& operator=(const LoopCut&) = delete;
  ~LoopCut() { *spare_ = std::move(cut_); }

  [[nodiscard]] const Match& match() const noexcept { return match_; }

  /// Returns the number of lanes.
  [[nodiscard]] std::size_t cut(std::size_t grain) {
    cut_.cut(match_, grain);
    return cut_.size();
  }

  void run(std::size_t lane, const Context& context) const {
    cut_.for_each_chunk(match_, lane, {}, [&](const Chunk& chunk) { loop_->run(loop_->function, chunk, context); });
  }

 private:
  const ErasedLoop* loop_;
  Match match_;
  LaneCut* spare_;
  LaneCut cut_;
};

}  // namespace

void NestedLanes::run(const ErasedLoop& loop, std::size_t grain, const ScratchList& scratch) {
  LoopCut cut{host_.world, loop};
  const std::size_t count = cut.cut(grain);
  auto* const scratches =
      static_cast<std::byte*>(scratch.resize != nullptr ? scratch.resize(scratch.vector, count) : nullptr);
  host_.commands.append(host_.recorder.tape().take());
  // If the system catches what a lane threw, the loop's commands must not turn up later.
  const ScopeExit drop_commands{[&] {
    for (std::size_t lane = 0; lane < count; ++lane) lanes_[lane].commands = {};
  }};
  host_.executor.run(count, [&](std::size_t lane, std::size_t thread) {
    const ProfileScope zone{host_.profiler, {Profiler::Work::system, host_.zone.name, host_.zone.tick, lane, thread}};
    LaneState& state = lanes_[lane];
    if (!state.ids)
      state.ids.emplace(Engine::of(host_.world), host_.stream + 1 + static_cast<std::uint32_t>(lane), host_.stride);
    Recorder recorder{host_.arenas[thread], *state.ids};
    Context context = host_.context;
    context.recorder = static_cast<Commands*>(&recorder);
    context.scratch = scratches + lane * scratch.stride;
    cut.run(lane, context);
    state.commands = recorder.tape().take();
  });
  for (std::size_t lane = 0; lane < count; ++lane) host_.commands.append(std::move(lanes_[lane].commands));
}

void run_nested(NestedLanes& lanes, const ErasedLoop& loop, std::size_t grain, const ScratchList& scratch) {
  lanes.run(loop, grain, scratch);
}

Result<void> run_parallel(World& world, Executor& executor, const ErasedLoop& loop) {
  const Engine& engine = Engine::of(world);
  if (engine.phase == Phase::applying) return engine.refuse_query();
  LoopCut cut{world, loop};
  if (Result<void> usable = cut.match().check_types(); !usable) return usable;
  if (loop.written != nullptr) note_write(engine, *loop.written);
  const StructureLock lock{world};
  const Context context{.now = engine.clock, .loan = engine.tick_loan};
  executor.run(cut.cut(default_grain), [&](std::size_t lane, std::size_t /*thread*/) { cut.run(lane, context); });
  return {};
}

}  // namespace tock::detail

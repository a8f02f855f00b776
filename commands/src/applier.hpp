#pragma once

#include <tock/commands/after_apply.hpp>
#include <tock/commands/rejection_handler.hpp>
#include <tock/commands/tick_report.hpp>

#include "arena.hpp"
#include "engine.hpp"
#include "ids.hpp"
#include "recorder.hpp"

#include <array>
#include <chrono>
#include <deque>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace tock::detail {

using Clock = std::chrono::steady_clock;

inline double seconds(Clock::duration duration) noexcept { return std::chrono::duration<double>{duration}.count(); }

/// What a world needs to apply recorded commands: the hook queue, the report in the making, and memory for lanes.
class Applier final : public HookQueue {
 public:
  /// Made on first use, on the thread that drives the world.
  static Applier& of(World& world);

  explicit Applier(Engine& engine) noexcept : engine_{&engine} {}

  /// The report of something that did not run. The handler hears of it, unless the world is locked.
  [[nodiscard]] static TickReport refusal(World& world, Error error);

  /// Starts a report, with the rejections from direct calls since the last one.
  void begin();

  /// Applies commands in order, each followed by its hooks' commands. The phase must be `applying`.
  void apply(RunList runs, std::string_view system);

  /// Runs the passes and hands over the report. Systems ran from `start`, and the apply from `applying`.
  [[nodiscard]] TickReport finish(Executor& executor, Clock::time_point start, Clock::time_point applying);

  void set_handler(std::unique_ptr<RejectionHandler> handler) noexcept { handler_ = std::move(handler); }
  void add_pass(std::string_view name, Pass pass);

  /// One arena for each thread, all empty.
  [[nodiscard]] std::deque<Arena>& lane_arenas(std::size_t threads);

  /// The ids of the lowest stream that no other buffer holds.
  [[nodiscard]] std::shared_ptr<BufferIds> lease_buffer_ids();

  [[nodiscard]] Commands& hook_commands() noexcept;
  void drain(std::size_t living) override;
  void abandon() noexcept override;

 private:
  struct NamedPass {
    std::string name;
    Pass run;
  };

  void step(Batch& batch, const Run& run);
  void report(Error error, const Run& run);
  /// False if the budget ran out.
  [[nodiscard]] bool run_queued(Run& run);

  Engine* engine_;
  TickReport report_;
  bool in_apply_ = false;  ///< Otherwise rejections come from direct calls, and wait in the backlog.
  std::vector<Error> backlog_;
  std::uint64_t dropped_from_backlog_ = 0;
  std::unique_ptr<RejectionHandler> handler_;
  std::string_view system_;
  std::vector<NamedPass> passes_;
  std::vector<std::shared_ptr<BufferIds>> buffer_ids_;

  BlockPool pool_;
  std::deque<Arena> lane_arenas_;

  // The queue is drained a generation at a time: hooks record into one arena while the other's commands run.
  std::array<Arena, 2> queue_arenas_{Arena{pool_}, Arena{pool_}};
  Arena surplus_arena_{pool_};
  std::size_t recording_arena_ = 0;
  bool draining_ = false;
  std::size_t budget_ = std::numeric_limits<std::size_t>::max();
  HookIds hook_ids_{*engine_};
  Recorder queue_{queue_arenas_[0], hook_ids_};
  Recorder surplus_{surplus_arena_, hook_ids_};  ///< Takes what is sure to be past the budget, so memory stays bounded.
};

}  // namespace tock::detail

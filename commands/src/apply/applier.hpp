#pragma once

#include <tock/commands/after_apply.hpp>
#include <tock/commands/rejection_handler.hpp>
#include <tock/commands/tick_report.hpp>

#include "buffers/arena.hpp"
#include "buffers/buffer_streams.hpp"
#include "buffers/ids.hpp"
#include "buffers/recorder.hpp"
#include "group.hpp"
#include "query/lane_cut.hpp"
#include "state/engine.hpp"
#include "support/clock.hpp"

#include <array>
#include <deque>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace tock::detail {

class Intake;
class Reporting;

/// What a world needs to apply recorded commands: the hook queue, the report in the making, and memory for lanes.
class Applier final : public CommandLayer {
 public:
  /// Made on first use, on the thread that drives the world.
  static Applier& of(World& world);

  explicit Applier(Engine& engine);
  ~Applier() override;

  /// The report of something that did not run. The handler hears of it, unless the world is locked.
  [[nodiscard]] static TickReport refusal(World& world, Error error);

  /// Applies commands in order, each followed by its hooks' commands. There must be a `Reporting`.
  void apply(RunList runs, std::string_view system);
  /// The same for commands from outside the game, which a log keeps as inputs. False if they were all local.
  bool apply_input(RunList runs, std::string_view source);

  /// Lists a rejection and tells the handler, outside an apply.
  void reject(Error error);

  /// Runs the passes. Their warnings replace those of an earlier time in this report.
  void run_passes(Executor& executor);
  [[nodiscard]] bool has_passes() const noexcept { return !passes_.empty(); }

  /// Made on first use.
  [[nodiscard]] Intake& intake();
  [[nodiscard]] bool has_intake() const noexcept { return intake_ != nullptr; }

  /// For loops outside a schedule's plan, so that they need not allocate. Move it out, and back when done.
  LaneCut spare_cut;

  void set_handler(Callback<const Error&> handler) noexcept {
    handler_ = std::move(handler);
    engine_->warnings.has_handler = true;
  }
  void add_pass(std::string_view name, Pass pass, const ComponentType* writes);

  /// One arena for each thread, all empty.
  [[nodiscard]] std::deque<Arena>& lane_arenas(std::size_t threads);

  [[nodiscard]] BufferStreams& buffer_streams() noexcept { return buffer_streams_; }

  [[nodiscard]] Commands& hook_commands() noexcept;
  void drain(std::size_t living) override;
  void abandon() noexcept override;
  void shrink() noexcept override;
  void save_buffers(Bytes& out) const override;
  [[nodiscard]] std::vector<PendingPromise> pending_promises() const override;
  [[nodiscard]] bool stage_buffers(std::string_view saved) override;
  void restore_buffers() noexcept override;

 private:
  friend class Reporting;

  struct NamedPass {
    std::string name;
    Pass run;
  };

  void step(Batch& batch, const Run& run);
  void report(Error error);
  void list(Error error);
  /// Deals with a run that is no command or is to be skipped, and returns whether it was one.
  [[nodiscard]] bool pass_over(Run& run, GroupReader& groups) noexcept;
  void tell_of_refusal(const Error& error);
  void count(const Run& run, std::size_t commands) noexcept;
  /// False if the budget ran out. Skipped commands count against it, since they take memory too.
  [[nodiscard]] bool run_queued(Run& run, bool is_skipped);

  Engine* engine_;
  TickReport* report_ = nullptr;  ///< Without one, rejections come from direct calls, and wait in the backlog.
  Reporting* reporting_ = nullptr;
  std::vector<Error> backlog_;
  std::uint64_t dropped_from_backlog_ = 0;
  Callback<const Error&> handler_;
  bool has_printed_refusal_ = false;
  std::vector<NamedPass> passes_;
  BufferStreams buffer_streams_;

  std::unique_ptr<Intake> intake_;
  BlockPool pool_{engine_->allocators->commands};
  std::deque<Arena> lane_arenas_;

  // The queue is drained a generation at a time: hooks record into one arena while the other's commands run.
  std::array<Arena, 2> queue_arenas_{Arena{pool_}, Arena{pool_}};
  Arena surplus_arena_{pool_};
  std::size_t recording_arena_ = 0;
  std::size_t budget_ = std::numeric_limits<std::size_t>::max();
  HookIds hook_ids_{*engine_};
  Recorder queue_{queue_arenas_[0], hook_ids_};
  Recorder surplus_{surplus_arena_, hook_ids_};  ///< Takes what is sure to be past the budget, so memory stays bounded.
};

/// Collects the report of one schedule or buffer. They nest, since an exclusive system may run others.
class Reporting {
 public:
  /// With `takes_backlog` it also reports what has happened since the last that did, such as rejected hook commands of
  /// direct calls.
  Reporting(Applier& applier, bool takes_backlog) noexcept;
  Reporting(const Reporting&) = delete;
  Reporting& operator=(const Reporting&) = delete;
  ~Reporting() = default;

  // Each books the time since the last of them.
  void ran_systems() noexcept { report_.seconds_in_systems_ += stopwatch_.lap(); }
  void applied() noexcept { report_.seconds_in_apply_ += stopwatch_.lap(); }

  [[nodiscard]] TickReport finish();

 private:
  friend class Applier;

  Applier* applier_;
  TickReport report_;
  std::vector<Error> pass_warnings_;
  Override<TickReport*> listing_;
  Override<Reporting*> current_;
  Override<std::vector<Error>*> warning_;
  bool takes_backlog_;
  Stopwatch stopwatch_;
};

}  // namespace tock::detail

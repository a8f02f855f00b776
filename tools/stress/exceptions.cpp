// The run in which systems and hooks throw, and allocations fail.
#include "allocation_fault.hpp"
#include "describe.hpp"
#include "finding.hpp"
#include "trial.hpp"

#include <algorithm>
#include <new>
#include <optional>

namespace tock::stress {
namespace {

class Saboteur {
 public:
  Saboteur(Trial& trial, Game& game)
      : trial_{trial}, scenario_{trial.scenario}, game_{game}, model_{scenario_}, executor_{trial.unruly_executor()} {}

  void run() {
    for (tick_ = 0; tick_ < scenario_.ticks; ++tick_) {
      // Each attempt costs a tick of the model, and one of a world this large costs more than it can show.
      const bool is_small = model_.state().size() + scenario_.commands_in(tick_).size() < 3000;
      for (std::uint32_t left = is_small ? trial_.dice.below(4) : 0; left != 0; --left) attempt();
      trial_.tick_like_first(game_, this_thread_);
      model_.play_tick(scenario_.commands_in(tick_));
    }
  }

 private:
  void attempt() {
    const std::string when = " in tick " + std::to_string(tick_);
    within("with no memory for a snapshot" + when, [this] { starve_until_done([this] { game_.mark(bookmark_); }); });
    const std::string saved = trial_.dice.one_in(8) ? save_to_bytes(game_.world).value() : "";
    switch (trial_.dice.below(5)) {
      case 0: within("with a system that throws" + when, [this] { throw_in_system(); }); break;
      case 1: within("with a hook that throws" + when, [this] { throw_in_hook(); }); break;
      default: within("with no memory" + when, [this] { starve_tick(); });
    }
    game_.throw_from = nullptr;
    game_.throw_at_hook = Game::never;
    within("running on after a fault" + when, [this] {
      if (trial_.dice.one_in(3)) game_.tick(this_thread_);
      if (trial_.dice.one_in(8)) starve_until_done([this] { game_.world.shrink().value(); });
      game_.world.check_invariants().value();
    });
    within("with no memory to go back" + when, [&] {
      if (!saved.empty()) starve_until_done([&] { load_from_bytes(game_.world, saved).value(); });
      starve_until_done([this] { game_.go_back(bookmark_); });
    });
  }

  /// Returns whether it ran out of memory.
  template <class Action>
  bool starve(const Action& action) {
    const std::uint32_t number = trial_.dice.up_to(2000);
    try {
      const AllocationFault fault{number, trial_.dice.one_in(2)};
      action();
      return false;
    } catch (const std::bad_alloc&) {
      survived(Fault::allocation);
      return true;
    }
  }

  /// For calls that promise to leave the world as it was.
  template <class Action>
  void starve_until_done(const Action& action) {
    if (!trial_.dice.one_in(3)) return action();
    const std::uint64_t before = game_.world.strict_hash().value();
    for (int attempts = 0; attempts < 4; ++attempts) {
      if (!starve(action)) return;
      game_.world.check_invariants().value();
      expect(game_.world.strict_hash().value() == before, "a call that failed has changed the world");
    }
    action();
  }

  void starve_tick() {
    game_.trace.reserve(trial_.outcomes[tick_].trace.size());
    if (starve([this] { game_.tick(this_thread_); })) return expect_moment(scenario_.commands_in(tick_), false);
    expect(game_.world.strict_hash().value() == trial_.outcomes[tick_].strict_hash, "a failed allocation was ignored");
  }

  /// Null if the tick ends without one.
  std::optional<Sabotage> sabotaged_tick() {
    try {
      game_.tick(executor_);
      return std::nullopt;
    } catch (const Sabotage& sabotage) {
      return sabotage;
    }
  }

  void throw_in_system() {
    const std::span<const Command> commands = scenario_.commands_in(tick_);
    if (commands.empty()) return;
    const Command& first = commands[trial_.dice.below(commands.size())];
    const Author& author = scenario_.authors[first.slot.author];
    if (author.stage < first_system || author.way == Author::Way::direct) return;
    game_.throw_from = &first;
    const std::optional<Sabotage> thrown = sabotaged_tick();
    expect(thrown && thrown->command == &first, "the exception is not that of the first lane in the schedule's order");
    const auto is_earlier = [&](const Command& command) {
      return scenario_.authors[command.slot.author].stage < author.stage;
    };
    Model model = model_;
    model.play_tick({commands.begin(), std::ranges::partition_point(commands, is_earlier)});
    game_.world.check_invariants().value();
    expect_trace(model.trace);
    if (const State state = game_.cast.observe(game_.world); !is_like(model.state(), state))
      throw Finding{describe_difference(scenario_, model.state(), state)};
    survived(Fault::system_throws);
  }

  void throw_in_hook() {
    game_.throw_at_hook = trial_.dice.up_to(1 + trial_.outcomes[tick_].trace.size());
    if (!sabotaged_tick()) return;
    expect_moment(scenario_.commands_in(tick_), true);
    survived(Fault::hook_throws);
  }

  /// The world must be as the model was at some moment with the same trace, or at the very first such.
  void expect_moment(std::span<const Command> commands, bool at_once) {
    game_.world.check_invariants().value();
    const State state = game_.cast.observe(game_.world);
    Model model = model_;
    std::size_t counted = 0;
    std::size_t seen = 0;
    std::size_t moments = 0;
    bool found = false;
    model.on_moment = [&] {
      for (; counted < model.trace.size(); ++counted) seen += model.trace[counted].is_seen(game_.watched) ? 1U : 0U;
      if (found || seen != game_.trace.size() || (at_once && moments++ != 0)) return;
      found = is_like(model.state(), state);
      if (found) expect_trace(model.trace);
    };
    model.play_tick(commands);
    expect(found, "the world is in a state that the model never passes through");
  }

  void expect_trace(const Trace& trace) const {
    if (const Trace expected = game_.cast.translate(trace, game_.watched); expected != game_.trace)
      throw Finding{describe_difference(scenario_, expected, game_.trace)};
  }

  /// The system that stirs may have got only part of the way.
  [[nodiscard]] bool is_like(const State& expected, const State& actual) const {
    const auto same_value = [this](const auto& left, const auto& right) {
      return left == right || (scenario_.stirs && left.first == amber_ && right.first == amber_ &&
                               (left.second.number - right.second.number + 1) <= 2);
    };
    return std::ranges::equal(expected, actual, [&](const auto& left, const auto& right) {
      return left.first == right.first && left.second.sources == right.second.sources &&
             std::ranges::equal(left.second.components, right.second.components, same_value);
    });
  }

  void survived(Fault fault) { ++trial_.coverage.faults[static_cast<std::size_t>(fault)]; }

  Trial& trial_;
  const Scenario& scenario_;
  Game& game_;
  Model model_;  ///< As at the start of the tick.
  Executor executor_;
  Executor this_thread_{nullptr};
  Type amber_ = scenario_.type_named("Amber");
  std::uint32_t tick_ = 0;
  Game::Bookmark bookmark_;
};

}  // namespace

void run_with_exceptions(Trial& trial) {
  trial.run("with faults", {trial.some_types()}, [&](Game& game) { Saboteur{trial, game}.run(); });
}

}  // namespace tock::stress

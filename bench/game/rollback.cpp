// What checksums, snapshots and restores add to the ticks of the strategy game.
#include "../contender.hpp"
#include "../results.hpp"
#include "benchmarks.hpp"
#include "rts.hpp"

#include <string>
#include <vector>

namespace bench::game {
namespace {

/// Player 0's machine. The other player's inputs arrive late and were guessed wrong, so every frame rolls back.
class Peer {
 public:
  static constexpr u64 lateness = 7;

  Peer() {
    for (const tock::PlayerId player : {0U, 1U}) lockstep_.add_player(player, first_tick_).value();
    for (u64 frame = 0; frame < 2 * lateness; ++frame) play_frame();
  }

  void play_frame() {
    const u64 tick = game_.world.tick();
    lockstep_.give_input(0, tick, input_of(0, tick)).value();
    if (tick >= first_tick_ + lateness) lockstep_.give_input(1, tick - lateness, input_of(1, tick - lateness)).value();
    in_advance([this] { check(lockstep_.advance().value(), "no frame waits"); });
  }

  /// Compares the confirmed ticks with those of a game that never rolled back.
  void check_against_plain_run() {
    const std::vector<tock::TickChecksum> confirmed = lockstep_.take_checksums();
    check(confirmed.size() == game_.world.tick() - first_tick_ - lateness, "each confirmed tick has a checksum");
    Rts plain{usual_scenery};
    for (const auto& [tick, checksum] : confirmed) {
      plain.step();
      check(plain.world.tick() == tick && plain.world.checksum().value() == checksum, "rollback");
    }
    game_.check_battle();
  }

  void start_counting() {
    in_advance = in_ticks = Stopwatch{0};
    ticks = 0;
  }

  Stopwatch in_advance{0};
  Stopwatch in_ticks{0};
  u64 ticks = 0;

 private:
  void step(std::span<const tock::PlayerInput> inputs) {
    in_ticks([&] { game_.step(inputs); });
    ++ticks;
  }

  Rts game_{usual_scenery};
  u64 first_tick_ = game_.world.tick();
  tock::Lockstep lockstep_{game_.world,
                           [this](tock::World& /*world*/, std::span<const tock::PlayerInput> inputs) { step(inputs); },
                           {.input_delay = 0, .prediction = 8}};
};

void lockstep(const std::string& name) {
  constexpr u64 frames = 4;
  Peer peer;
  Samples advances;
  Samples ticks;
  for (int turn = 0; turn < turns; ++turn) {
    peer.start_counting();
    for (u64 frame = 0; frame < frames; ++frame) peer.play_frame();
    check(peer.ticks == frames * (Peer::lateness + 1), "every frame rolls back");
    advances.push_back(peer.in_advance.nanoseconds() / (frames * unit_count));
    ticks.push_back(peer.in_ticks.nanoseconds() / (frames * unit_count));
  }
  peer.check_against_plain_run();
  results().push_back(Result::of(name, "its ticks", advances, ticks, 1.5));
}

/// Goes two ticks on and one back in each round, so that the snapshot and the restore each have changes to copy.
struct Rewinder {
  explicit Rewinder(u32 scenery) : game{scenery} { game.world.snapshot(snapshot).value(); }

  void round(Stopwatch& timed) {
    u64 checksum = 0;
    timed([&] {
      game.step();
      checksum = game.world.checksum().value();
      game.world.snapshot(snapshot).value();
    });
    game.step();
    timed([&] { game.world.restore(snapshot).value(); });
    check(game.world.checksum().value() == checksum, "restored");
  }

  Rts game;
  tock::Snapshot snapshot;
};

void still_scenery(const std::string& name) {
  Rewinder crowded{10 * usual_scenery};
  Rewinder usual{usual_scenery};
  results().push_back(rounds_by_turns(
      name, unit_count, [&](Stopwatch& timed) { crowded.round(timed); }, "a tenth of it",
      [&](Stopwatch& timed) { usual.round(timed); }, std::nullopt));
  crowded.game.check_battle();
  usual.game.check_battle();
}

}  // namespace

void register_rollback_benchmarks() {
  add_benchmark("game/lockstep", [] { lockstep("game/lockstep"); });
  add_benchmark("game/still_scenery", [] { still_scenery("game/still_scenery"); });
}

}  // namespace bench::game

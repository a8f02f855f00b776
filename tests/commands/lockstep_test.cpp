#include "support/game.hpp"

#include <map>
#include <memory>

namespace test {

namespace {

using tock::Lockstep;
using tock::PlayerId;
using tock::PlayerInput;

/// Mostly the same from tick to tick, so that some guesses are right.
std::string orders_of(PlayerId player, std::uint64_t tick) {
  const std::uint64_t strength = Random{std::uint64_t{player} * 1000 + tick / 3}.below(4);
  return strength == 0 ? "" : std::string(strength, 'x');
}

void run_orders(Game& game, std::span<const PlayerInput> inputs) {
  for (const auto& [player, bytes] : inputs)
    tock::input(game.world, Order{static_cast<int>(std::size_t{10} * player + bytes.size())}).value();
  game.schedule.run(game.world);
}

struct LocalPeer {
  explicit LocalPeer(const tock::LockstepOptions& options, std::initializer_list<PlayerId> players = {0, 1})
      : lockstep{game.world,
                 [this](World& world, std::span<const PlayerInput> inputs) {
                   reruns += world.is_rerun() ? 1 : 0;
                   run_orders(game, inputs);
                 },
                 options} {
    for (const PlayerId player : players) lockstep.add_player(player, 0).value();
  }

  void give(PlayerId player, std::uint64_t from, std::uint64_t to) {
    for (; from < to; ++from) lockstep.give_input(player, from, orders_of(player, from)).value();
  }
  void run_until_it_waits() {
    while (lockstep.advance().value()) {
    }
  }

  Game game;
  int reruns = 0;
  Lockstep lockstep;
};

using Seats = std::map<PlayerId, std::pair<std::uint64_t, std::uint64_t>>;

/// The game without a `Lockstep`: its hashes at the start and after each tick.
std::vector<Hashes> played_directly(const Seats& seats, std::uint64_t ticks) {
  Game game;
  std::vector<Hashes> hashes{hashes_of(game.world)};
  for (std::uint64_t tick = 0; tick < ticks; ++tick) {
    std::vector<PlayerInput> inputs;
    for (const auto& [player, seat] : seats) {
      if (seat.first <= tick && tick < seat.second) inputs.push_back({player, orders_of(player, tick)});
    }
    run_orders(game, inputs);
    hashes.push_back(hashes_of(game.world));
  }
  return hashes;
}

}  // namespace

TEST_CASE("whatever the order, repetition and lateness of inputs, confirmed ticks are those of the plain game") {
  constexpr std::uint64_t ticks = 30;
  const Seats seats{{0, {0, ticks}}, {1, {0, 17}}, {2, {9, ticks}}};
  const std::vector<Hashes> expected = played_directly(seats, ticks);
  int reruns = 0;
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    INFO("seed " << seed);
    Random random{seed};
    const auto prediction = static_cast<std::uint8_t>(seed % 6);
    LocalPeer peer{{.prediction = prediction, .repeats_inputs = random.chance(0.5F)}, {}};
    for (const auto& [player, seat] : seats) {
      peer.lockstep.add_player(player, seat.first).value();
      peer.lockstep.remove_player(player, seat.second).value();
    }
    std::uint64_t checked = 0;
    while (peer.lockstep.confirmed_tick() < ticks) {
      const auto player = static_cast<PlayerId>(random.below(3));
      const std::uint64_t tick = std::max<std::uint64_t>(peer.lockstep.confirmed_tick() + random.below(7), 1) - 1;
      if (seats.at(player).first <= tick && tick < seats.at(player).second) peer.give(player, tick, tick + 1);
      if (random.chance(0.4F)) peer.lockstep.advance().value();
      if (random.chance(0.01F)) peer.lockstep.rewind().value();
      REQUIRE(peer.game.world.tick() <= peer.lockstep.confirmed_tick() + prediction);
      for (const auto [number, checksum] : peer.lockstep.take_checksums()) {
        REQUIRE(number == ++checked);
        REQUIRE(checksum == expected[number].first);
      }
    }
    CHECK(checked == ticks);
    CHECK(hashes_of(peer.game.world) == expected.back());
    if (prediction == 0) CHECK(peer.reruns == 0);
    reruns += peer.reruns;
  }
  CHECK(reruns > 100);
}

TEST_CASE("an input is due within the delay, and lockstep waits for the others'") {
  LocalPeer peer{{.input_delay = 3}};
  while (const auto tick = peer.lockstep.due_input(0)) peer.give(0, *tick, *tick + 1);
  CHECK(peer.lockstep.missing_input(0) == 4U);
  CHECK_FALSE(peer.lockstep.advance().value());
  peer.give(1, 0, 2);
  peer.run_until_it_waits();
  CHECK(peer.game.world.tick() == 2);
  CHECK(peer.lockstep.due_input(0) == 4U);
  CHECK_FALSE(peer.lockstep.missing_input(7));
  CHECK_FALSE(LocalPeer{{.prediction = 4}, {}}.lockstep.advance().value());
}

TEST_CASE("only a wrong guess runs again, from the tick that it was wrong in") {
  const bool repeats = GENERATE(false, true);
  LocalPeer peer{{.prediction = 4, .repeats_inputs = repeats}, {0}};
  peer.lockstep.give_input(0, 0, "held").value();
  peer.run_until_it_waits();
  CHECK(peer.game.world.tick() == 5);
  for (const std::uint64_t tick : {1U, 2U}) peer.lockstep.give_input(0, tick, repeats ? "held" : "").value();
  peer.lockstep.reconcile().value();
  CHECK(peer.lockstep.confirmed_tick() == 3);
  CHECK(peer.reruns == 0);
  peer.lockstep.give_input(0, 3, "other").value();
  peer.lockstep.reconcile().value();
  CHECK(peer.reruns == 2);
  CHECK(peer.game.world.tick() == 5);
}

TEST_CASE("players may come and go in ticks that have run on a guess") {
  LocalPeer peer{{.prediction = 8}};
  peer.give(0, 0, 8);
  peer.give(1, 0, 2);
  while (peer.game.world.tick() < 8) REQUIRE(peer.lockstep.advance().value());
  peer.lockstep.remove_player(1, 2).value();
  peer.lockstep.add_player(2, 5).value();
  peer.give(2, 5, 8);
  peer.lockstep.reconcile().value();
  CHECK(peer.lockstep.confirmed_tick() == 8);
  CHECK(hashes_of(peer.game.world) == played_directly({{0, {0, 8}}, {1, {0, 2}}, {2, {5, 8}}}, 8).back());
}

TEST_CASE("a player may come back, however far the peer has confirmed") {
  const auto play = [](std::uint64_t confirmed) {
    LocalPeer peer{{}};
    peer.lockstep.remove_player(1, 4).value();
    peer.give(1, 0, 4);
    peer.give(0, 0, confirmed);
    peer.run_until_it_waits();
    peer.lockstep.add_player(1, 8).value();
    CHECK(peer.lockstep.missing_input(1) == 8U);
    peer.lockstep.load(peer.lockstep.save().value()).value();
    peer.give(0, 0, 10);
    peer.give(1, 8, 10);
    peer.run_until_it_waits();
    CHECK(peer.game.world.tick() == 10);
    return hashes_of(peer.game.world);
  };
  CHECK(play(2) == play(6));
}

TEST_CASE("a late joiner goes on from the confirmed tick, and refuses damaged bytes whole") {
  LocalPeer early{{.prediction = 3}};
  early.give(0, 0, 12);
  early.give(1, 0, 7);
  early.run_until_it_waits();
  const Hashes guessed = hashes_of(early.game.world);
  const std::string bytes = early.lockstep.save().value();
  CHECK(hashes_of(early.game.world) == guessed);

  LocalPeer late{{}, {}};
  const Hashes empty = hashes_of(late.game.world);
  for (std::size_t at = 0; at < bytes.size(); at += at < 160 ? 1 : 37) {
    std::string flipped = bytes;
    flipped[at] ^= 4;
    REQUIRE_FALSE(late.lockstep.load(flipped).has_value());
    REQUIRE_FALSE(late.lockstep.load(bytes.substr(0, at)).has_value());
  }
  CHECK(hashes_of(late.game.world) == empty);
  late.lockstep.load(bytes).value();
  CHECK(late.game.world.tick() == 7);
  late.give(1, 7, 12);
  late.run_until_it_waits();
  CHECK(hashes_of(late.game.world) == played_directly({{0, {0, 12}}, {1, {0, 12}}}, 12).back());
}

TEST_CASE("the earliest different checksum is the desync, whether it comes before ours or after") {
  const std::vector<Hashes> hashes = played_directly({{0, {0, 8}}}, 8);
  LocalPeer peer{{.checksum_interval = 2}, {0}};
  peer.lockstep.give_checksum(5, {2, hashes[2].first}).value();
  peer.lockstep.give_checksum(5, {6, 1}).value();
  CHECK_FALSE(peer.lockstep.desync());
  peer.give(0, 0, 8);
  peer.run_until_it_waits();
  CHECK(peer.lockstep.desync().value().tick == 6);
  peer.lockstep.give_checksum(9, {4, 2}).value();
  peer.lockstep.give_checksum(5, {8, 3}).value();
  const tock::Desync desync = peer.lockstep.desync().value();
  CHECK(std::tuple{desync.tick, desync.peer, desync.ours, desync.theirs} == std::tuple{4U, 9U, hashes[4].first, 2U});
  CHECK(peer.lockstep.take_checksums().size() == 4);
  CHECK(code_of(peer.lockstep.give_checksum(5, {3, 0})) == ErrorCode::invalid_argument);
  CHECK(code_of(peer.lockstep.give_checksum(5, {10 + Lockstep::max_lead, 0})) == ErrorCode::limit_exceeded);
}

TEST_CASE("a Lockstep refuses what would part the peers") {
  LocalPeer peer{{}};
  peer.give(0, 0, 4);
  peer.give(1, 0, 2);
  peer.run_until_it_waits();
  Lockstep& lockstep = peer.lockstep;
  CHECK(code_of(lockstep.give_input(0, 3, "another")) == ErrorCode::invalid_argument);
  CHECK(code_of(lockstep.give_input(2, 3, "")) == ErrorCode::invalid_argument);
  CHECK(code_of(lockstep.give_input(1, 3 + Lockstep::max_lead, "")) == ErrorCode::limit_exceeded);
  CHECK(code_of(lockstep.add_player(1, 9)) == ErrorCode::invalid_argument);
  CHECK(code_of(lockstep.add_player(2, 1)) == ErrorCode::invalid_argument);
  CHECK(code_of(lockstep.remove_player(1, 1)) == ErrorCode::invalid_argument);
  CHECK(code_of(lockstep.remove_player(2, 9)) == ErrorCode::invalid_argument);
  peer.game.tick();
  CHECK(contains(lockstep.advance().error().detail, "at tick 3 and not 2"));

  World world;
  Lockstep idle{world, [](World& /*world*/, std::span<const PlayerInput> /*inputs*/) {}, {.prediction = 1}};
  idle.add_player(0, 0).value();
  CHECK(code_of(idle.advance()) == ErrorCode::invalid_argument);
}

}  // namespace test

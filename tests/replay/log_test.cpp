#include "support/game.hpp"
#include "support/job_systems.hpp"

namespace test {
namespace {

using tock::Playback;
using tock::Recording;

TEST_CASE("playback matches the recorded game at every tick, and the game runs on from any") {
  const Folder folder;
  Game game;
  const std::vector<Hashes> hashes = record(game, folder / "log", 40, {.key_interval = 16});
  Playback playback = Playback::open(folder / "log").value();
  for (std::size_t tick = 0; tick <= 40; ++tick) {
    REQUIRE(playback.tick() == tick);
    REQUIRE(hashes_of(playback) == hashes[tick]);
    Game copy{0};
    playback.load_into(copy.world).value();
    REQUIRE(hashes_of(copy.world) == hashes[tick]);
    copy.tick();
    if (tick != 40) REQUIRE(hashes_of(copy.world) == hashes[tick + 1]);
    REQUIRE(playback.next().value());
  }
  CHECK_FALSE(playback.next().value());
  for (const std::size_t tick : {33U, 2U, 16U, 17U, 40U, 0U}) {
    playback.seek(tick).value();
    CHECK(hashes_of(playback) == hashes[tick]);
  }
  CHECK(contains(playback.seek(41).error().detail, "from 0 to 40"));
}

TEST_CASE("a log has the same bytes at any thread count, and recording changes nothing") {
  const Folder folder;
  Game unrecorded;
  unrecorded.tick(30);
  same_on_any_threads([&](Executor& executor) {
    Game game;
    game.executor = &executor;
    CHECK(record(game, folder / "log", 30).back() == hashes_of(unrecorded.world));
    return read_file(folder / "log");
  });
}

TEST_CASE("direct calls and restores are in the log") {
  const Folder folder;
  Game game;
  Recording recording = Recording::to_file(game.world, folder / "log").value();
  CHECK(code_of(Recording::to_file(game.world, folder / "other")) == ErrorCode::invalid_argument);
  game.tick(2);
  const tock::Snapshot snapshot = game.world.snapshot().value();
  game.tick(3);
  game.world.restore(snapshot).value();
  game.world.spawn(Coins{1}).value();
  game.tick();
  const Hashes third = hashes_of(game.world);
  game.world.edit_resource<Tally>()->sum = -1;
  recording.finish().value();

  Playback playback = Playback::open(folder / "log").value();
  Numbers ticks;
  while (playback.next().value()) ticks.push_back(static_cast<int>(playback.tick()));
  CHECK(ticks == Numbers{1, 2, 3, 4, 5, 2, 3, 3});
  CHECK(hashes_of(playback) == hashes_of(game.world));
  playback.seek(3).value();
  CHECK(hashes_of(playback) == third);
}

TEST_CASE("a log of inputs is small, and has only hashes after its start") {
  const Folder folder;
  Game full;
  Game small;
  record(full, folder / "full", 60);
  const bool checksums = GENERATE(false, true);
  const std::vector<Hashes> hashes = record(small, folder / "small", 60, {.inputs_only = true, .checksums = checksums});
  CHECK(read_file(folder / "small").size() * 4 < read_file(folder / "full").size());
  Playback playback = Playback::open(folder / "small").value();
  playback.seek(31).value();
  CHECK(playback.has_checksum() == checksums);
  CHECK((hashes_of(playback) == hashes[31]) == checksums);
  CHECK(code_of(playback.load_into(full.world)) == ErrorCode::invalid_argument);
  while (playback.next().value()) {
  }
  CHECK(hashes_of(playback) == hashes[60]);
  CHECK(tock::compare_logs(folder / "small", folder / "full")->ticks == 60);
  CHECK(tock::compare_logs(folder / "full", folder / "small")->all_agree());
}

TEST_CASE("a flight recorder keeps the last ticks, and records on") {
  const Folder folder;
  Game game;
  Recording recording = Recording::in_memory(game.world, 10, {.inputs_only = GENERATE(false, true)}).value();
  for (int round = 0; round < 5; ++round) {
    game.tick(13);
    recording.write(folder / "log").value();
    const std::uint64_t kept = game.world.tick() - Playback::open(folder / "log")->tick();
    CHECK((kept >= 10 && kept <= 20));
    Game again;
    const tock::Comparison comparison = verified(again, folder / "log");
    CHECK(comparison.all_agree());
    CHECK(comparison.ticks == kept);
    CHECK(hashes_of(again.world) == hashes_of(game.world));
  }
}

TEST_CASE("a log ends well when its world goes first") {
  const Folder folder;
  auto game = std::make_unique<Game>();
  Recording recording = Recording::to_file(game->world, folder / "log").value();
  game->tick(3);
  game.reset();
  CHECK(recording.finish());
  CHECK(tock::compare_logs(folder / "log", folder / "log")->ticks == 3);
}

struct Undescribed {
  int value = 0;
};

TEST_CASE("a failure while recording reaches the next report and the end") {
  const Folder folder;
  Game game;
  CHECK(code_of(Recording::to_file(game.world, folder / "absent/log")) == ErrorCode::io_failure);
  Recording recording = Recording::to_file(game.world, folder / "log").value();
  game.tick(2);
  game.world.spawn(Undescribed{}).value();
  const tock::TickReport report = game.schedule.run(game.world);
  REQUIRE(report.warnings().size() == 1);
  CHECK(contains(report.warnings()[0].component, "Undescribed"));
  CHECK(code_of(recording.finish()) == ErrorCode::undescribed_component);
  CHECK(Playback::open(folder / "log")->seek(2));
}

}  // namespace
}  // namespace test

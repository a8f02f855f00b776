#include "support/game.hpp"
#include "support/job_systems.hpp"

#include <array>

namespace test {
namespace {

using tock::Playback;
using tock::Recording;

struct Drifter {
  float place = 0;
  float speed = 0;
};
TOCK_COMPONENT(Drifter, place, speed);

TEST_CASE("steady motion takes little room, and the same bytes on any threads") {
  const Folder folder;
  const auto play = [&](Executor& executor) {
    World world;
    Random random{2};
    const auto make = [&](std::size_t index) {
      return std::tuple{Drifter{1100 + float(random.below(800)), float(random.below(1000)) / 1024},
                        Name{std::to_string(index)}};
    };
    world.spawn_many(30'000, make).value();
    Schedule schedule;
    schedule.each("drift", [](Drifter& drifter) { drifter.place += drifter.speed; });
    Recording recording = Recording::to_file(world, folder / "log").value();
    while (world.tick() < 8) schedule.run(world, executor);
    recording.finish().value();
    return read_file(folder / "log");
  };
  Executor alone{1};
  Executor several = unruly(Executor{3}, true);
  CHECK((play(alone) == play(several)));
  Playback log = Playback::open(folder / "log").value();
  log.seek(4).value();
  const std::uint64_t before = log.position();
  log.seek(8).value();
  // Under a bit for each float that moved.
  CHECK(log.position() - before < 4 * 30'000 / 8);
}

struct Odd {
  std::array<std::uint8_t, 3> bytes{};
};
TOCK_COMPONENT(Odd, bytes);

TEST_CASE("rows that are no whole words grow and shrink across chunks, in both directions") {
  const Folder folder;
  World world;
  Random random{4};
  Entities living;
  Schedule schedule;
  schedule.each("count", [](Odd& odd) { odd.bytes = {std::uint8_t(odd.bytes[0] + 1), odd.bytes[2], odd.bytes[1]}; });
  Recording recording = Recording::to_file(world, folder / "log", {.key_interval = 5}).value();
  std::vector<Hashes> hashes{hashes_of(world)};
  for (const std::size_t size : {1U, 2U, 1025U, 1023U, 1024U, 2051U, 2050U, 1024U, 3U, 0U, 5U, 5U}) {
    while (living.size() < size)
      living.push_back(world.spawn(Odd{{1, 2, std::uint8_t(random.below(256))}}, Name{}).value());
    for (; living.size() > size; living.pop_back()) world.despawn(living.back()).value();
    schedule.run(world);
    hashes.push_back(hashes_of(world));
  }
  recording.finish().value();
  Playback log = Playback::open(folder / "log").value();
  while (log.next().value()) REQUIRE(hashes_of(log) == hashes[log.tick()]);
  while (log.previous().value()) REQUIRE(hashes_of(log) == hashes[log.tick()]);
}

TEST_CASE("a file names each table once") {
  World world;
  std::vector<const tock::ComponentType*> types;
  types.reserve(40);
  for (int i = 0; i < 40; ++i)
    types.push_back(&world.define({"game::Component" + std::to_string(i), {{"v", tock::Kind::i32}}}).value());
  for (std::size_t table = 0; table < 64; ++table) {
    tock::Bundle bundle;
    for (std::size_t i = 0; i < types.size(); ++i) {
      if (i >= 6 || (table >> i & 1U) != 0) bundle.add(*types[i]).value();
    }
    world.spawn(std::move(bundle)).value();
  }
  const std::string saved = tock::save_to_bytes(world).value();
  // The record's header has the size of its plain payload at offset 44.
  const auto byte_at = [&](std::size_t offset) { return std::size_t{static_cast<unsigned char>(saved[24 + offset])}; };
  CHECK(byte_at(44) + (byte_at(45) << 8U) + (byte_at(46) << 16U) + (byte_at(47) << 24U) < std::size_t{64} * 40 * 16);
}

TEST_CASE("a flight recorder keeps within its memory limit, also while the game is paused") {
  const Folder folder;
  constexpr std::size_t limit = 40'000;
  Game game;
  Recording recording = Recording::in_memory(game.world, 100'000, {.memory_limit = limit}).value();
  const auto check_log = [&] {
    recording.write(folder / "log").value();
    CHECK(read_file(folder / "log").size() < limit);
    Game again;
    CHECK(verified(again, folder / "log").all_agree());
    CHECK(hashes_of(again.world) == hashes_of(game.world));
  };
  game.tick(300);
  check_log();
  CHECK(Playback::open(folder / "log")->tick() > 100);

  Random random{1};
  for (int call = 0; call < 20'000; ++call)
    game.world.despawn(game.world.spawn(Coins{random.between(0, 1 << 30)}).value()).value();
  game.tick(2);
  check_log();
  {
    // Windows cannot replace a file that is still open.
    Playback log = Playback::open(folder / "log").value();
    log.seek(301).value();
    CHECK((log.kind() == tock::RecordKind::restore && log.entries().empty()));
  }

  const tock::Snapshot snapshot = game.world.snapshot().value();
  for (int restore = 0; restore < 1000; ++restore) game.world.restore(snapshot).value();
  check_log();
}

}  // namespace
}  // namespace test

#include "support/game.hpp"

#include <fstream>

namespace test {
namespace {

using tock::Playback;
using tock::Recording;

auto step_of(Game& game, int* steps = nullptr) {
  return [&game, steps](World& world) {
    if (steps != nullptr) ++*steps;
    game.schedule.run(world);
  };
}

TEST_CASE("a log steps backward through every state, across key frames and restores") {
  const Folder folder;
  Game game;
  Recording recording = Recording::to_file(game.world, folder / "log", {.key_interval = 5}).value();
  game.tick(12);
  const tock::Snapshot snapshot = game.world.snapshot().value();
  game.tick(6);
  game.world.restore(snapshot).value();
  game.tick(9);
  recording.finish().value();

  const std::string path = GENERATE_REF(folder / "log", std::string{TOCK_FIXTURES} + "/v1/game.log");
  Playback log = Playback::open(path).value();
  std::vector<std::pair<Hashes, std::size_t>> forward;
  do {
    forward.emplace_back(hashes_of(log), log.entries().size_bytes());
  } while (log.next().value());
  do {
    REQUIRE(std::pair{hashes_of(log), log.entries().size_bytes()} == forward.back());
    forward.pop_back();
  } while (log.previous().value());
  CHECK(forward.empty());
}

TEST_CASE("a log tells the run of a tick from a restore of it, and knows which ticks were undone") {
  const Folder folder;
  Game game;
  Recording recording = Recording::to_file(game.world, folder / "log").value();
  game.tick(3);
  const tock::Snapshot snapshot = game.world.snapshot().value();
  const std::uint64_t restored = game.world.tick();
  game.tick(2);
  game.world.restore(snapshot).value();
  game.tick(4);
  recording.finish().value();

  Playback log = Playback::open(folder / "log").value();
  log.seek(restored).value();
  CHECK(log.kind() == tock::RecordKind::restore);
  log.seek_last_run(restored).value();
  CHECK(log.kind() == tock::RecordKind::tick);
  CHECK(log.tick() == restored);
  CHECK_FALSE(log.is_undone());
  log.next().value();
  CHECK(log.is_undone());
  log.seek_last_run(restored + 1).value();
  CHECK_FALSE(log.is_undone());
}

TEST_CASE("bytes after a saved world are refused at once, or reported when they are reached") {
  const Folder folder;
  Game game;
  tock::save(game.world, folder / "save").value();
  std::ofstream{folder / "save", std::ios::app} << "more";

  CHECK(Playback::open(folder / "save").error().code == tock::ErrorCode::damaged_file);
  Playback file = Playback::open(folder / "save", Playback::SaveTail::reported_later).value();
  CHECK(file.checksum() == game.world.checksum().value());
  CHECK(file.next().error().code == tock::ErrorCode::damaged_file);
}

TEST_CASE("a seek reads only the stretch that it needs, and works on a log that was cut short") {
  const Folder folder;
  Game game;
  const std::vector<Hashes> hashes = record(game, folder / "log", 30, {.key_interval = 10});
  std::string bytes = read_file(folder / "log");
  Playback whole = Playback::open(folder / "log").value();
  whole.seek(24).value();
  write_file(folder / "cut", bytes.substr(0, whole.position() + 30));
  whole.seek(3).value();
  bytes.replace(whole.position(), 100, 100, 'x');
  write_file(folder / "holed", bytes);

  Playback holed = Playback::open(folder / "holed").value();
  Playback cut = Playback::open(folder / "cut").value();
  for (Playback* log : {&holed, &cut}) {
    for (const std::size_t tick : {24U, 12U, 2U, 20U, 19U}) {
      log->seek(tick).value();
      CHECK(hashes_of(*log) == hashes[tick]);
    }
  }
  CHECK(contains(holed.seek(7).error().detail, "the last whole tick is 3"));
  CHECK(contains(cut.seek(25).error().detail, "the last whole tick is 24"));
  CHECK(hashes_of(cut) == hashes[19]);
}

TEST_CASE("the game's code seeks in a log of inputs from its nearest key frame") {
  const Folder folder;
  Game game;
  const std::vector<Hashes> hashes = record(game, folder / "log", 30, {.inputs_only = true, .key_interval = 8});
  Game again;
  for (const int tick : {27, 3, 16, 0, 30}) {
    int steps = 0;
    CHECK(tock::seek_log(again.world, folder / "log", std::uint64_t(tick), step_of(again, &steps))->all_agree());
    CHECK(steps == tick % 8);
    CHECK(hashes_of(again.world) == hashes.at(std::size_t(tick)));
  }
  CHECK(contains(tock::seek_log(again.world, folder / "log", 31, step_of(again)).error().detail, "no tick 31"));
}

TEST_CASE("a range of a log of inputs expands to a full log that verifies") {
  const Folder folder;
  Game full;
  const std::vector<Hashes> hashes = record(full, folder / "full", 20);
  Game game;
  Recording recording =
      Recording::to_file(game.world, folder / "log", {.inputs_only = true, .key_interval = 6}).value();
  for (int round = 0; round < 10; ++round) {
    const tock::Snapshot snapshot = game.world.snapshot().value();
    tock::input(game.world, Order{-1}).value();
    game.tick(3);
    game.world.restore(snapshot).value();
    game.tick(2);
  }
  recording.finish().value();

  Game again;
  const auto expand = [&](const std::string& output, const tock::TickRange& range) {
    return tock::expand_log(again.world, folder / "log", folder / output, range, step_of(again));
  };
  CHECK(expand("part", {9, 15})->all_agree());
  Playback part = Playback::open(folder / "part").value();
  CHECK(hashes_of(part) == hashes[9]);
  CHECK(part.ticks().back() == 15);
  CHECK(verified(again, folder / "part").all_agree());
  std::string half_written;
  again.world
      .on<Name>(Hook::add,
                [&](const Name& name) {
                  if (name.text == std::string(20, 'o')) half_written = read_file(folder / "whole");
                })
      .value();
  CHECK(expand("whole", {})->all_agree());
  CHECK(tock::compare_logs(folder / "full", folder / "whole")->all_agree());

  write_file(folder / "crashed", half_written);
  Playback crashed = Playback::open(folder / "crashed").value();
  while (crashed.next().value_or(false)) {
  }
  CHECK_FALSE(crashed.unfinished_tick().value().empty());

  CHECK(contains(expand("log", {}).error().detail, "would replace its source"));
  CHECK(contains(expand("other", {15, 9}).error().detail, "ends before it begins"));
  const auto cheat = [&](World& world) {
    if (world.tick() == 14) world.spawn().value();
    again.schedule.run(world);
  };
  CHECK(tock::expand_log(again.world, folder / "log", folder / "wrong", {.from = 10}, cheat)->difference.value().tick ==
        15);
  CHECK(Playback::open(folder / "wrong")->ticks().back() == 15);
}

struct BodyHandle {
  std::uint64_t value = 0;
};
TOCK_OPAQUE_COMPONENT(BodyHandle);

struct SparseBody : BodyHandle {
  static constexpr bool sparse = true;
};
TOCK_OPAQUE_COMPONENT(SparseBody);

TEST_CASE("no log depends on the value of an opaque type") {
  const Folder folder;
  const bool inputs_only = GENERATE(false, true);
  const auto play = [&](std::uint64_t handle) {
    World world;
    world.spawn_many(2000, [&](std::size_t /*index*/) { return std::tuple{BodyHandle{handle}, SparseBody{{handle}}}; })
        .value();
    world.insert_resource(BodyHandle{handle}).value();
    Schedule schedule;
    schedule.each("use", [](BodyHandle& each, SparseBody& sparse, tock::Resource<const BodyHandle> /*all*/) {
      sparse.value = ++each.value;
    });
    Recording recording = Recording::to_file(world, folder / "log", {.inputs_only = inputs_only}).value();
    while (world.tick() < 3) schedule.run(world);
    recording.finish().value();
    return read_file(folder / "log");
  };
  CHECK((play(1) == play(2)));
}

struct Sneaky {
  mutable int value = 0;
};
TOCK_COMPONENT(Sneaky, value);

TEST_CASE("with checksums, a log sees writes that leave no mark") {
  const Folder folder;
  Schedule schedule;
  schedule.each("sneak", [](const Sneaky& sneaky) { ++sneaky.value; });
  World world;
  world.spawn(Sneaky{}).value();
  const tock::RecordOptions options{.inputs_only = GENERATE(false, true), .key_interval = 4, .checksums = true};
  Recording recording = Recording::to_file(world, folder / "log", options).value();
  while (world.tick() < 7) schedule.run(world);
  recording.finish().value();
  const auto step = [&](World& again) { schedule.run(again); };
  CHECK(tock::verify_log(world, folder / "log", step)->ticks == 7);
  CHECK(tock::seek_log(world, folder / "log", 6, step)->all_agree());
  CHECK(values_of<Sneaky>(world) == Numbers{6});
}

TEST_CASE("a log of inputs finds a difference in the tick that has it, whatever differs") {
  const Folder folder;
  const int what = GENERATE(range(0, 5));
  const auto play = [&](bool goes_wrong, const auto& run) {
    World world;
    const Entity top = world.spawn(Armor{}, Name{}).value();
    const Entities below{world.spawn(ChildOf{top}).value(), world.spawn(ChildOf{top}).value()};
    Schedule schedule;
    schedule.each("watch", [](tock::Changed<Armor> /*changed*/) {});
    schedule.exclusive("err", [&](World& own) {
      if (!goes_wrong || own.tick() != 2) return;
      if (what == 0) own.edit<Name>(top)->text = "x";
      if (what == 1) static_cast<void>(own.edit<Armor>(top));
      if (what == 2) tock::reorder_mirror(own, tock::type_of<ChildOf>, below[0], {}).value();
      if (what == 3) own.send(Order{}).value();
      if (what == 4) own.insert(below[0], Marker{}).and_then([&] { return own.remove<Marker>(below[0]); }).value();
    });
    schedule.declare(world).value();
    run(world, [&](World& again) { schedule.run(again); });
  };
  play(false, [&](World& world, const auto& step) {
    const Recording recording = Recording::to_file(world, folder / "log", {.inputs_only = true}).value();
    while (world.tick() < 5) step(world);
  });
  play(true, [&](World& world, const auto& step) {
    CHECK(tock::verify_log(world, folder / "log", step)->difference.value().tick == 3);
  });
}

}  // namespace
}  // namespace test

#include "specimen.hpp"

#include <array>
#include <functional>

namespace test {
namespace {

using tock::Playback;
using tock::Recording;

/// Replays a whole log, and returns the first error.
tock::Result<void> replay_all(const std::string& path, World& world) {
  Playback log = Playback::open(path).value();
  do {
    tock::Result<void> done = tock::define_types(world, log.types()).and_then([&] { return log.replay_into(world); });
    if (!done) return done;
  } while (log.next().value());
  return {};
}

/// Records one tick whose system records these commands.
void record_commands(World& world, const std::string& path, const std::function<void(Commands&)>& commands) {
  Recording recording = Recording::to_file(world, path).value();
  Schedule schedule;
  schedule.add("actor", [&](Commands& recorder) { commands(recorder); });
  static_cast<void>(schedule.run(world).rejected());
  recording.finish().value();
}

TEST_CASE("a game's commands replay without its code, across a restore and direct calls") {
  const Folder folder;
  Game game;
  tock::use_transforms(game.world).value();
  Recording recording = Recording::to_file(game.world, folder / "log", {.key_interval = 7}).value();
  game.tick(10);
  const tock::Snapshot snapshot = game.world.snapshot().value();
  game.tick(5);
  game.world.restore(snapshot).value();
  const Entity root = game.world.spawn(tock::Transform{{1, 2, 3}}).value();
  game.world.spawn(specimen::sample(root), specimen::Socket{4}, ChildOf{root}).value();
  game.tick(20);
  game.world.despawn(root).value();
  recording.finish().value();

  World bare;
  replay_all(folder / "log", bare).value();
  bare.check_invariants().value();
  CHECK(bare.checksum().value() == game.world.checksum().value());
  CHECK(in_iteration_order(bare) == in_iteration_order(game.world));
}

struct Glow {};
TOCK_LOCAL_COMPONENT(Glow);

TEST_CASE("a spectator's hooks see each change, and only their local commands are applied") {
  const Folder folder;
  const auto count_names = [](Game& game, int& spawned, int& despawned) {
    game.world.on<Name>(Hook::add, [&](Entity self, Commands& commands) { ++spawned, commands.insert(self, Glow{}); })
        .value();
    game.world.on<Name>(Hook::despawn, [&] { ++despawned; }).value();
  };
  std::array<int, 4> counts{};
  Game game;
  count_names(game, counts[0], counts[1]);
  record(game, folder / "log", 40);
  Game spectator;
  count_names(spectator, counts[2], counts[3]);
  replay_all(folder / "log", spectator.world).value();
  CHECK(counts[1] > 0);
  CHECK(counts[2] == counts[0]);
  CHECK(counts[3] == counts[1]);
  int glowing = 0;
  spectator.world.each([&](tock::With<Glow> /*glows*/) { ++glowing; }).value();
  CHECK(glowing == counts[0] - counts[1]);
}

TEST_CASE("replay names the first command whose outcome differs under other rules") {
  const Folder folder;
  World world;
  const Entity top = world.spawn().value();
  const Entity bound = world.spawn(Bound{top}).value();
  const Entity spouse = world.spawn(Married{top}).value();
  const Entity child = world.spawn(ChildOf{top}).value();
  const auto [setting, logged, found] = GENERATE(table<std::string, std::string, std::string>({
      {"", "", ""},
      {"acyclic", "\"rejection cycle 0:0@1 ChildOf about 0:3@1\"", "accepts that command"},
      {"exclusive", "\"rejection already_present 0:1@1 Bound about 0:2@1\"", "accepts that command"},
      {"one_to_one", "\"remove 0:2@1 Married\"", "has \"insert 0:3@1 Married\""},
      {"linked_spawn", "\"despawn 0:0@1 with 2 below it\" from command_replay_test.cpp:", "has \"despawn 0:0@1\""},
  }));
  record_commands(world, folder / "log", [&](Commands& commands) {
    commands.insert(top, ChildOf{child});
    commands.insert(bound, Bound{spouse});
    commands.spawn(Likes{Entity{}});
    commands.insert(Entity{}, Coins{});
    commands.insert(child, Married{top});
    commands.despawn(top);
  });

  Playback log = Playback::open(folder / "log").value();
  World other;
  tock::SavedTypes types = log.types();
  for (auto& [name, type] : types) {
    std::string& settings = type.keepers.at(0).settings;
    if (setting == "exclusive") settings += " exclusive";
    if (setting != "exclusive" && contains(settings, setting)) settings.erase(settings.find(setting), setting.size());
  }
  tock::define_types(other, types).value();
  const tock::Result<void> replayed = replay_all(folder / "log", other);
  if (setting.empty()) return replayed.value();
  CHECK(code_of(replayed) == ErrorCode::replay_differs);
  INFO(replayed.error().message());
  CHECK(contains(replayed.error().message(), "actor"));
  CHECK(replayed.error().detail.starts_with("tick 1: the log has " + logged));
  CHECK(contains(replayed.error().detail, ", and the replay " + found));
}

TEST_CASE("replay finds a world that was changed behind its back, and loads after a seek") {
  const Folder folder;
  Game game;
  const std::vector<Hashes> hashes = record(game, folder / "log", 9);
  Playback log = Playback::open(folder / "log").value();
  Game spectator;
  log.replay_into(spectator.world).value();
  spectator.world.insert_resource(Coins{}).value();
  log.next().value();
  CHECK(code_of(log.replay_into(spectator.world)) == ErrorCode::replay_differs);
  for (const std::size_t tick : {2U, 3U, 8U, 7U}) {
    log.seek(tick).value();
    log.replay_into(spectator.world).value();
    CHECK(spectator.world.checksum().value() == hashes[tick].first);
  }
}

TEST_CASE("what cannot be replayed is refused by name") {
  const Folder folder;
  World bare;
  const auto refusal = [&](const std::string& path) {
    const tock::Result<void> replayed = Playback::open(path)->replay_into(bare);
    CHECK(code_of(replayed) == ErrorCode::incompatible_file);
    return replayed.error().detail;
  };
  World world;
  specimen::set_up(world);
  world.spawn(specimen::Ticket{}).value();
  Recording::to_file(world, folder / "keeper")->finish().value();
  CHECK(contains(refusal(folder / "keeper"), "Ticket has the keeper \"office\""));
  Recording::to_file(world, folder / "inputs", {.inputs_only = true})->finish().value();
  CHECK(contains(refusal(folder / "inputs"), "it has only inputs"));
  CHECK(contains(refusal(std::string{TOCK_FIXTURES} + "/v1/game.log"), "format 1"));
}

TEST_CASE("a requirement that is added between two commands is named, if it matters") {
  const Folder folder;
  const bool matters = GENERATE(false, true);
  World world;
  Recording recording = Recording::to_file(world, folder / "log").value();
  if (matters) world.spawn(Armor{}).value();
  world.require<Armor, Coins>().value();
  world.spawn(Armor{}).value();
  recording.finish().value();
  World bare;
  const tock::Result<void> replayed = replay_all(folder / "log", bare);
  CHECK(replayed.has_value() != matters);
  if (matters) CHECK(contains(replayed.error().detail, "a requirement was added between the commands of tick 0"));
}

TEST_CASE("a flight recorder that has dropped its last entries ends with a load") {
  const Folder folder;
  World world;
  Recording recording = Recording::in_memory(world, 10, {.memory_limit = 4000}).value();
  while (world.size() < 200) world.spawn(Armor{}).value();
  recording.finish().and_then([&] { return recording.write(folder / "log"); }).value();
  World bare;
  replay_all(folder / "log", bare).value();
  CHECK(bare.size() == 200);
}

TEST_CASE("a tool reads types, entries and states through the public reader") {
  const Folder folder;
  World world;
  const Entity top = world.spawn(Name{"top"}).value();
  world.insert_resource(Coins{3}).value();
  Entity first;
  Entity second;
  record_commands(world, folder / "log", [&](Commands& commands) {
    first = commands.spawn(Likes{top, 5}, Stun{2});
    second = commands.spawn(Likes{top, 6});
    commands.send(Order{8});
  });
  Playback log = Playback::open(folder / "log").value();
  CHECK((log.info().format_version == 2 && log.kind() == tock::RecordKind::start && log.is_key_frame()));
  CHECK(log.ticks() == std::vector<std::uint64_t>{0, 1, 1});
  log.next().value();
  CHECK(to_string(log.types().at("Likes").layout) == "{target: entity, amount: i32}");
  CHECK(log.types().at("Likes").keepers.at(0).settings == "exclusive");
  const tock::SavedState& state = *log.state();
  CHECK(state.entity_count() == 3);
  CHECK(state.resources().at("Coins")["value"].integer() == 3);
  CHECK(state.components_of(first)->at("Stun").json() == R"({"value":2})");
  CHECK(state.groups().front().columns.at(0).next_source(0) == second);

  const tock::LogEntries entries = log.entries();
  log.next().value();
  Lines seen;
  entries.each([&](const tock::LogEntry& entry) {
    seen.push_back(std::string{entry.system} + ' ' + std::string{to_string(entry.kind)} + ' ' +
                   entry.parts.back().value.json());
  });
  CHECK(seen == Lines{R"(actor spawn {"value":2})", R"(actor spawn {"target":"0:0@1","amount":6})",
                      R"(actor send {"strength":8})"});
}

}  // namespace
}  // namespace test

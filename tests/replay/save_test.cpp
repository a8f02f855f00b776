#include "support/game.hpp"

#include <map>
#include <optional>

namespace test {
namespace {

// One game's types, before and after some changes.
struct ShipV1 {
  std::int16_t hull = 0;
  float speed = 0;
  std::string captain;
};
TOCK_NAMED_COMPONENT(ShipV1, "Ship", hull, speed, captain);

struct ShipReordered {
  double speed = 0;
  std::int64_t hull = 0;
  std::vector<int> crew{1, 2};
};
TOCK_NAMED_COMPONENT(ShipReordered, "Ship", speed, hull, crew);

struct Vessel {
  std::int64_t armour = -1;
  float speed = 0;
  std::string captain;
  static constexpr bool sparse = true;
};
TOCK_COMPONENT(Vessel, armour, speed, captain);

struct ShipNarrow {
  std::int8_t hull = 0;
};
TOCK_NAMED_COMPONENT(ShipNarrow, "Ship", hull);

struct ShipWorded {
  std::string hull;
  float speed = 0;
};
TOCK_NAMED_COMPONENT(ShipWorded, "Ship", hull, speed);

struct Squad {
  std::map<Entity, int> ranks;
};
struct Rank {
  Entity member;
  int rank = 0;
};
TOCK_COMPONENT(Rank, member, rank);

struct Handle {
  int number = -1;
};
TOCK_OPAQUE_COMPONENT(Handle);

struct Nameless {
  int value = 0;
};

}  // namespace
}  // namespace test

template <>
struct tock::Codec<test::Squad> {
  static std::vector<test::Rank> encode(const test::Squad& squad) {
    std::vector<test::Rank> ranks;
    ranks.reserve(squad.ranks.size());
    for (const auto& [member, rank] : squad.ranks) ranks.push_back({member, rank});
    return ranks;
  }
  static test::Squad decode(const std::vector<test::Rank>& ranks) {
    test::Squad squad;
    for (const auto& [member, rank] : ranks) squad.ranks[member] = rank;
    return squad;
  }
};

namespace test {
namespace {

TOCK_CODED_COMPONENT(Squad);

struct OldSave {
  OldSave() {
    World world;
    ship = world.spawn(ShipV1{300, 1.5F, "Nemo"}).value();
    bytes = tock::save_to_bytes(world).value();
  }

  template <class T>
  tock::Result<tock::LoadReport> load(const tock::Migrations& migrations = {}) {
    today = World{};
    today.declare<T>().value();
    today.spawn(Armor{1}).value();
    const Hashes before = hashes_of(today);
    auto loaded = tock::load_from_bytes(today, bytes, migrations);
    CHECK((hashes_of(today) == before) == !loaded);
    return loaded;
  }

  Entity ship;
  std::string bytes;
  World today;
};

TEST_CASE("a loaded game runs on as the saved one does") {
  const Folder folder;
  Game original;
  for (int round = 0; round < 6; ++round) {
    tock::save(original.world, folder / "save").value();
    Game copy{99};
    copy.tick(round);
    CHECK(tock::load(copy.world, folder / "save")->left_out.empty());
    REQUIRE(hashes_of(copy.world) == hashes_of(original.world));
    original.tick(7);
    copy.tick(7);
    REQUIRE(hashes_of(copy.world) == hashes_of(original.world));
  }
}

TEST_CASE("fields may be added, removed, reordered and widened") {
  OldSave save;
  CHECK(save.load<ShipReordered>()->left_out == Lines{"field Ship.captain"});
  const ShipReordered& ship = save.today.get<ShipReordered>(save.ship).value();
  CHECK(ship.hull == 300);
  CHECK(ship.speed == 1.5);
  CHECK(ship.crew == Numbers{1, 2});
}

TEST_CASE("types and fields are renamed by rules, and never by a guess") {
  OldSave save;
  CHECK(contains(save.load<Vessel>().error().message(), "does not know Ship"));
  tock::Migrations migrations;
  migrations.rename("Ship", "Boat").rename("Boat", "Vessel");
  CHECK(contains(save.load<Vessel>(migrations).error().message(), "lost hull and gained armour"));

  SECTION("renamed") {
    REQUIRE(save.load<Vessel>(migrations.rename_field("Vessel", "hull", "armour")));
    CHECK(save.today.get<Vessel>(save.ship)->armour == 300);
    CHECK(save.today.get<Vessel>(save.ship)->captain == "Nemo");
  }
  SECTION("dropped") {
    REQUIRE(save.load<Vessel>(migrations.drop_field("Vessel", "hull")));
    CHECK(save.today.get<Vessel>(save.ship)->armour == -1);
  }
  SECTION("rules that disagree") {
    CHECK(contains(save.load<Vessel>(migrations.rename("Ship", "Raft")).error().message(), "disagree"));
  }
}

TEST_CASE("a dropped type leaves its entities") {
  OldSave save;
  CHECK(save.load<Marker>(tock::Migrations{}.drop("Ship"))->left_out == Lines{"type Ship"});
  CHECK(save.today.alive(save.ship));
}

TEST_CASE("a value that no longer fits is refused by name, unless it is converted") {
  OldSave save;
  CHECK(contains(save.load<ShipNarrow>().error().message(), "Ship.hull was saved as 300, which i8 cannot hold"));
  CHECK(code_of(save.load<ShipWorded>()) == ErrorCode::schema_mismatch);
  tock::Migrations migrations;
  migrations.convert<ShipWorded>([](tock::SavedValue old, ShipWorded& ship) {
    ship.hull = std::string{old["captain"].text()} + std::to_string(old["hull"].integer());
  });
  REQUIRE(save.load<ShipWorded>(migrations));
  CHECK(save.today.get<ShipWorded>(save.ship)->hull == "Nemo300");
  CHECK(save.today.get<ShipWorded>(save.ship)->speed == 1.5F);
}

TEST_CASE("a save loads under another schedule") {
  const auto counter = [](int& seen) { return [&seen](tock::Local<int> runs) { seen = ++*runs; }; };
  int kept = 0;
  int added = 0;
  World old;
  Schedule before;
  before.add("count", counter(kept));
  before.add("gone", counter(added));
  before.run(old);
  before.run(old);
  const std::string bytes = tock::save_to_bytes(old).value();

  World world;
  CHECK(contains(tock::load_from_bytes(world, bytes).error().message(), "Schedule::declare"));
  Schedule after;
  after.add("new", counter(added));
  after.add("renamed", counter(kept));
  after.declare(world).value();
  CHECK(tock::load_from_bytes(world, bytes, tock::Migrations{}.rename_system("count", "renamed"))->left_out ==
        Lines{"system gone"});
  after.run(world);
  CHECK(kept == 3);
  CHECK(added == 1);
}

TEST_CASE("a local of another type is refused, until a rule says whether it is the same") {
  World old;
  Schedule before;
  before.add("count", [](tock::Local<std::int32_t> runs) { *runs = 41; });
  before.run(old);
  const std::string bytes = tock::save_to_bytes(old).value();
  World world;
  Schedule after;
  std::int64_t seen = 0;
  after.add("count", [&](tock::Local<std::int64_t> runs) { seen = ++*runs; });
  after.declare(world).value();
  CHECK(contains(tock::load_from_bytes(world, bytes).error().detail, "gained i64"));
  tock::load_from_bytes(world, bytes, tock::Migrations{}.rename("i32", "i64")).value();
  after.run(world);
  CHECK(seen == 42);
  tock::load_from_bytes(world, bytes, tock::Migrations{}.drop("i32")).value();
  after.run(world);
  CHECK(seen == 1);
}

TEST_CASE("a watcher that first runs after a load has the hashes of the run that was not interrupted") {
  Schedule early;
  early.add("gone", [](tock::Removed<Armor> /*gone*/) {});
  early.each("burning", [](tock::Changed<Burn> /*changed*/) {});
  Schedule late{{.name = "late"}};
  late.each("armored", [](tock::Changed<Armor> /*changed*/) {});
  World straight;
  early.run(straight);
  straight.spawn(Armor{}).value();
  early.run(straight);
  World loaded;
  early.declare(loaded).value();
  tock::load_from_bytes(loaded, tock::save_to_bytes(straight).value()).value();
  late.run(straight);
  late.run(loaded);
  CHECK(hashes_of(loaded) == hashes_of(straight));
}

TEST_CASE("a codec's value is saved, and an opaque one comes back as its default") {
  World world;
  const Entity member = world.spawn(Handle{7}).value();
  const Entity leader = world.spawn(Squad{{{member, 2}}}).value();
  World copy;
  copy.declare<Squad, Handle>().value();
  tock::load_from_bytes(copy, tock::save_to_bytes(world).value()).value();
  CHECK(copy.get<Squad>(leader)->ranks.at(member) == 2);
  CHECK(copy.get<Handle>(member)->number == -1);
  CHECK(hashes_of(copy) == hashes_of(world));
}

TEST_CASE("a save that fails leaves the last one whole") {
  const Folder folder;
  World world;
  tock::save(world, folder / "save").value();
  const std::string last = read_file(folder / "save");
  CHECK(code_of(tock::save(world, folder / "absent/save")) == ErrorCode::io_failure);

  const Entity entity = world.spawn(Nameless{}).value();
  CHECK(contains(tock::save(world, folder / "save").error().component, "Nameless"));
  world.despawn(entity).value();
  std::filesystem::create_directory(folder / "save.part");
  CHECK(code_of(tock::save(world, folder / "save")) == ErrorCode::io_failure);
  CHECK(read_file(folder / "save") == last);
}

TEST_CASE("a save that is cut or has a flipped bit is refused, and the world stays") {
  Game game;
  game.tick(4);
  const std::string bytes = tock::save_to_bytes(game.world).value();
  game.tick();
  const Hashes before = hashes_of(game.world);
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    std::string flipped = bytes;
    flipped[at] = static_cast<char>(flipped[at] ^ (1 << at % 8));
    REQUIRE(contains(tock::load_from_bytes(game.world, flipped).error().detail, "at offset"));
    REQUIRE(code_of(tock::load_from_bytes(game.world, bytes.substr(0, at))) == ErrorCode::damaged_file);
  }
  CHECK(hashes_of(game.world) == before);
}

}  // namespace
}  // namespace test

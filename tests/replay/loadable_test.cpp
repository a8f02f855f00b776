// Whatever a save or a recording accepts can be loaded, as it was meant.
#include "support/game.hpp"

#include <optional>

namespace test {
namespace {

struct Rack {
  std::vector<Marker> slots;
  std::array<Marker, 70'000> pegs{};
  int after = 0;
};
TOCK_COMPONENT(Rack, slots, pegs, after);

struct Title {
  explicit Title(std::string given) : text{std::move(given)} {}
  std::string text;
};
TOCK_COMPONENT(Title, text);

struct Shelf {
  std::vector<Title> titles;
};
TOCK_COMPONENT(Shelf, titles);

void check_refused(World& world, ErrorCode code, const std::string& cause) {
  const Folder folder;
  for (const tock::Error& error :
       {tock::save_to_bytes(world).error_or({}), tock::Recording::to_file(world, folder / "a.log").error_or({})}) {
    CHECK(error.code == code);
    CHECK(contains(error.message(), cause));
  }
}

TEST_CASE("a save or a recording refuses what a load would") {
  World world;
  SECTION("too many empty elements") {
    world.spawn(Rack{.slots = std::vector<Marker>(65'537)}).value();
    check_refused(world, ErrorCode::limit_exceeded, "at most 65536 elements without fields in one list (type Rack)");
  }
  SECTION("a type that owns memory and has no default") {
    world.insert_resource(Title{"a"}).value();
    check_refused(world, ErrorCode::undescribed_component, "needs a default constructor (type Title)");
  }
  SECTION("elements without a default") {
    const Entity shelf = world.spawn(Shelf{}).value();
    CHECK(tock::load_from_bytes(world, tock::save_to_bytes(world).value()));
    world.edit<Shelf>(shelf)->titles.emplace_back("a");
    check_refused(world, ErrorCode::undescribed_component, "an element of Shelf.titles needs a default constructor");
  }
}

TEST_CASE("values at the limits are loaded whole") {
  World world;
  const Entity rack = world.spawn(Rack{.slots = std::vector<Marker>(65'536), .after = 5}).value();
  tock::load_from_bytes(world, tock::save_to_bytes(world).value()).value();
  CHECK(world.get<Rack>(rack)->slots.size() == 65'536);
  CHECK(world.get<Rack>(rack)->after == 5);
}

namespace earlier {
struct Task {
  int unit = 0;
  int cost = 0;
};
TOCK_COMPONENT(Task, unit, cost);
struct Plant {
  std::vector<Task> queue;
  std::optional<Task> current;
  int bare = 0;
};
TOCK_COMPONENT(Plant, queue, current, bare);
}  // namespace earlier

namespace later {
struct Task {
  std::string unit;
  int cost = 0;
};
TOCK_COMPONENT(Task, unit, cost);
struct Plant {
  std::vector<Task> queue;
  std::optional<Task> current;
  Task bare;
};
TOCK_COMPONENT(Plant, queue, current, bare);
}  // namespace later

TEST_CASE("a conversion runs for values inside other types, before the conversion of those") {
  World old;
  const Entity entity = old.spawn(earlier::Plant{{{1, 10}, {2, 20}}, {{3, 30}}, 4}).value();
  const std::string saved = tock::save_to_bytes(old).value();
  World world;
  world.declare<later::Plant>().value();
  tock::Migrations migrations;
  migrations.convert<earlier::Task>([](tock::SavedValue /*was*/, earlier::Task& /*task*/) { FAIL("another type"); });
  CHECK(code_of(tock::load_from_bytes(world, saved, migrations)) == ErrorCode::schema_mismatch);

  migrations.convert<later::Task>([](tock::SavedValue was, later::Task& task) {
    task.unit = std::to_string(was["unit"] ? was["unit"].integer() : was.integer());
  });
  const bool converts_both = GENERATE(false, true);
  if (converts_both)
    migrations.convert<later::Plant>([](tock::SavedValue /*was*/, later::Plant& plant) { plant.bare.unit += '!'; });
  tock::load_from_bytes(world, saved, migrations).value();
  const later::Plant& plant = world.get<later::Plant>(entity).value();
  CHECK(plant.queue.at(1).unit == "2");
  CHECK(plant.queue.at(1).cost == 20);
  CHECK(plant.current.value().unit == "3");
  CHECK(plant.bare.unit == (converts_both ? "4!" : "4"));
}

}  // namespace
}  // namespace test

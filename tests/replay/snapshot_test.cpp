#include "support/game.hpp"
#include "support/job_systems.hpp"

#include <memory>
#include <stdexcept>

namespace test {
namespace {

struct Unique {
  std::unique_ptr<int> value;
};
struct Body {
  int handle = 0;
};
TOCK_OPAQUE_COMPONENT(Body);
struct Selected {
  int colour = 0;
};
TOCK_LOCAL_COMPONENT(Selected);

struct Side {
  int number = 0;
  using mutate_token = tock::Nobody;
};
TOCK_COMPONENT(Side, number);

struct Brittle {
  Brittle() = default;
  Brittle(Brittle&&) noexcept = default;
  Brittle(const Brittle& /*other*/) {
    if (breaks) throw std::runtime_error{"no copy"};
  }
  static inline bool breaks = false;
  static constexpr bool copyable = true;
};
TOCK_OPAQUE_COMPONENT(Brittle);

TEST_CASE("running on after a restore equals the run that was never interrupted") {
  const std::uint64_t seed = GENERATE(1U, 2U, 3U);
  Game straight{seed};
  Game rolled{seed};
  Executor executor = unruly(Executor{4}, true);
  rolled.executor = &executor;
  tock::Snapshot snapshot;
  for (int round = 0; round < 25; ++round) {
    rolled.world.snapshot(snapshot).value();
    // A wrong branch, with tables, relations and a system that the true run never has.
    const Entity stray = rolled.world.spawn(Armor{9}, Burn{round}, Coins{}, Marker{}).value();
    rolled.world.spawn(Married{stray}, Name{"wrong"}).value();
    Schedule other{{.name = "other"}};
    other.add("watch", [](tock::Removed<Armor> /*gone*/, tock::Local<int> runs) { ++*runs; });
    other.run(rolled.world);
    rolled.tick(round % 4);
    rolled.world.restore(snapshot).value();
    REQUIRE(hashes_of(rolled.world) == hashes_of(straight.world));
    rolled.tick(2);
    straight.tick(2);
    REQUIRE(hashes_of(rolled.world) == hashes_of(straight.world));
    REQUIRE(in_iteration_order(rolled.world) == in_iteration_order(straight.world));
  }
  CHECK(straight.world.get_resource<Tally>()->sum != 0);
}

TEST_CASE("a restore runs no hook, tells listeners, and marks the ticks that run again") {
  World world;
  Lines lines;
  const Entity kept = world.spawn(Armor{1}, Body{5}).value();
  const tock::Snapshot snapshot = world.snapshot().value();
  Schedule schedule;
  schedule.add("look", [&](tock::Time time) { lines.emplace_back(time.rerun ? "again" : "first"); });
  schedule.run(world);
  world.despawn(kept).value();
  trace<Armor>(world, lines);
  world.on_restore([&](World& seen) { lines.push_back("restored " + std::to_string(seen.size())); }).value();
  world.restore(snapshot).value();
  schedule.run(world);
  schedule.run(world);
  CHECK(lines == Lines{"first", "restored 1", "again", "first"});
  CHECK(world.get<Body>(kept)->handle == 5);
}

TEST_CASE("a snapshot that is filled again takes no more memory") {
  World world;
  spawn_armored(world, 5000);
  tock::Snapshot snapshot = world.snapshot().value();
  const std::size_t used = world.memory().snapshots;
  world.snapshot(snapshot).value();
  CHECK(used > 5000 * sizeof(Armor));
  CHECK(world.memory().snapshots == used);
}

TEST_CASE("snapshots refuse what they cannot do") {
  World world;
  tock::Snapshot snapshot = world.snapshot().value();
  CHECK(code_of(World{}.restore(snapshot)) == ErrorCode::wrong_world);
  world.spawn(Unique{}).value();
  world.each([&](const Unique& /*unique*/) { CHECK(code_of(world.restore(snapshot)) == ErrorCode::world_locked); })
      .value();
  const auto taken = world.snapshot(snapshot);
  CHECK(code_of(taken) == ErrorCode::uncopyable_component);
  CHECK(contains(taken.error().component, "Unique"));
  CHECK(code_of(world.restore(snapshot)) == ErrorCode::invalid_argument);
}

TEST_CASE("a restore that throws leaves the world as it was") {
  Game game;
  const Entity brittle = game.world.spawn(Brittle{}).value();
  const tock::Snapshot snapshot = game.world.snapshot().value();
  game.world.despawn(brittle).value();
  game.tick(5);
  const Hashes before = hashes_of(game.world);
  Brittle::breaks = true;
  CHECK_THROWS_AS(game.world.restore(snapshot), std::runtime_error);
  Brittle::breaks = false;
  CHECK(hashes_of(game.world) == before);
}

TEST_CASE("local components and schedules are in no hash, and outlast a restore") {
  Game plain;
  Game shown;
  Schedule view{{.name = "view", .local = true}};
  view.each("select", [](Entity self, tock::Changed<Armor> /*changed*/, Commands& commands) {
    commands.insert(self, Selected{4});
  });
  view.add("listen", [](tock::EventReader<Coins> /*paid*/, tock::Local<int> frames) { ++*frames; });
  for (int tick = 0; tick < 12; ++tick) {
    plain.tick();
    shown.tick();
    for (int frame = 0; frame < tick % 3; ++frame) view.run(shown.world);
    REQUIRE(hashes_of(shown.world) == hashes_of(plain.world));
  }
  const Entity entity = shown.world.spawn(Coins{}).value();
  const tock::Snapshot snapshot = shown.world.snapshot().value();
  shown.world.insert(entity, Selected{8}).value();
  shown.world.restore(snapshot).value();
  CHECK(shown.world.get<Selected>(entity)->colour == 8);
}

TEST_CASE("a restore makes buffers and promises stale, and their heirs get the same ids") {
  World world;
  CommandBuffer buffer{world};
  buffer.spawn(Armor{});
  buffer.apply(world);
  const tock::Snapshot snapshot = world.snapshot().value();
  const Entity next = buffer.spawn(Armor{});
  tock::Promise promise = tock::Promise::make(world, 0).value();
  world.restore(snapshot).value();
  CHECK(codes_of(buffer.apply(world)) == Codes{ErrorCode::stale_buffer});
  CHECK(code_of(promise.keep()) == ErrorCode::stale_buffer);
  CHECK(CommandBuffer{world}.spawn(Armor{}) == next);
}

TEST_CASE("a restore drops the inputs that are waiting") {
  World world;
  const tock::Snapshot snapshot = world.snapshot().value();
  tock::input(world, Order{1}).value();
  world.restore(snapshot).value();
  tock::input(world, Order{2}).value();
  Schedule{}.run(world);
  REQUIRE(world.events<Order>().size() == 1);
  CHECK(world.events<Order>().begin()->strength == 2);
}

TEST_CASE("an index follows a restore") {
  World world;
  const Entity first = world.spawn(Side{1}).value();
  const tock::Snapshot before_index = world.snapshot().value();
  tock::add_index<Side>(world).value();
  const Entity second = world.spawn(Side{1}).value();
  const tock::Snapshot snapshot = world.snapshot().value();
  world.insert(first, Side{2}).value();
  world.restore(snapshot).value();
  CHECK(listed(tock::indexed(world, Side{1}).value()) == Entities{first, second});
  CHECK(tock::indexed(world, Side{2})->empty());
  world.restore(before_index).value();
  CHECK(listed(tock::indexed(world, Side{1}).value()) == Entities{first});
}

TEST_CASE("the strict hash sees row order, and the checksum does not") {
  World one;
  World other;
  spawn_armored(one, 3);
  const Entity first = spawn_armored(other, 3)[0];
  other.insert(first, Marker{}).value();
  other.remove<Marker>(first).value();
  CHECK(one.checksum().value() == other.checksum().value());
  CHECK(one.strict_hash().value() != other.strict_hash().value());
}

}  // namespace
}  // namespace test

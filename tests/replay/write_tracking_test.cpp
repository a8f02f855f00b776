// Checksums and snapshots look only at what was marked. These are the cases that the stress harness cannot make.
#include "support/common.hpp"

#include "core_state.hpp"

#include <atomic>
#include <optional>
#include <stdexcept>
#include <thread>

namespace test {
namespace {

/// Counts how often it is copied and hashed.
struct Tallied {
  Tallied() = default;
  explicit Tallied(int number) : value{number} {}
  Tallied(const Tallied& other) : value{other.value} { ++copies; }
  Tallied(Tallied&&) noexcept = default;

  int value = 0;
  static constexpr int unhashable = -1;
  static inline std::atomic<std::size_t> copies = 0;
  static inline std::atomic<std::size_t> hashes = 0;
};

struct Waypoint {
  std::uint8_t kind = 0;
  double place = 0;
};
struct Voyage {
  std::string name;
  std::vector<float> speeds;
  std::vector<Waypoint> stops;
  std::optional<std::vector<std::string>> notes;
  std::array<Waypoint, 2> ends;
};
struct Cache {
  mutable int hits = 0;
};
TOCK_COMPONENT(Waypoint, kind, place);
TOCK_COMPONENT(Voyage, name, speeds, stops, notes, ends);
TOCK_COMPONENT(Cache, hits);

struct Ticket {
  static inline int last = 0;
  int number = ++last;
};
struct NamedTicket {
  Ticket ticket;
  std::string holder;
};
struct Tickets {
  std::vector<Ticket> plain;
  std::vector<NamedTicket> named;
};
TOCK_COMPONENT(Ticket, number);
TOCK_COMPONENT(NamedTicket, ticket, holder);
TOCK_COMPONENT(Tickets, plain, named);

}  // namespace
}  // namespace test

template <>
struct tock::Codec<test::Tallied> {
  static int encode(const test::Tallied& tallied) {
    if (tallied.value == test::Tallied::unhashable) throw std::runtime_error{"no hash"};
    ++test::Tallied::hashes;
    return tallied.value;
  }
  static test::Tallied decode(int value) { return test::Tallied{value}; }
};

namespace test {
namespace {

TOCK_CODED_COMPONENT(Tallied);

using tock::detail::MarkAudit;

constexpr std::size_t chunk_rows = tock::detail::chunk_rows;

Entities spawn_tallied(World& world, std::size_t count) {
  return world.spawn_many(count, [](std::size_t index) { return Tallied{static_cast<int>(index)}; }).value();
}

void write_in_tick(World& world, Entity entity) {
  Schedule schedule;
  schedule.add("write", [entity](tock::Lookup<Tallied> values) { ++values.edit(entity)->value; });
  schedule.run(world);
}

/// Takes checksums and snapshots while `write` changes the world through a reference that it has kept.
template <class Write>
void check_kept_reference(World& world, int ticks, const Write& write) {
  MarkAudit audit;
  REQUIRE(audit.check(world));
  for (int tick = 0; tick < ticks; ++tick) Schedule{}.run(world);
  for (int round = 0; round < 3; ++round) {
    const std::uint64_t before = world.checksum().value();
    write();
    CHECK(world.checksum().value() != before);
    CHECK(audit.check(world));
  }
}

}  // namespace

TEST_CASE("a checksum, a ring of snapshots and a restore look only at the chunk that was written") {
  World world;
  const Entities all = spawn_tallied(world, 10 * chunk_rows);
  world.insert_resource(Tallied{}).value();
  std::array<tock::Snapshot, 3> ring;
  for (tock::Snapshot& snapshot : ring) world.snapshot(snapshot).value();
  world.checksum().value();

  std::array<std::uint64_t, 3> checksums{};
  Tallied::copies = Tallied::hashes = 0;
  for (std::size_t slot = 0; slot < ring.size(); ++slot) {
    write_in_tick(world, all[5000]);
    world.snapshot(ring[slot]).value();
    checksums[slot] = world.checksum().value();
  }
  CHECK(Tallied::copies == 3 * chunk_rows);
  CHECK(Tallied::hashes == 3 * chunk_rows);

  world.restore(ring[0]).value();
  CHECK(Tallied::copies == 4 * chunk_rows);
  CHECK(world.checksum().value() == checksums[0]);
  CHECK(Tallied::hashes == 4 * chunk_rows);
  CHECK(world.get<Tallied>(all[5000])->value == 5001);
}

TEST_CASE("a reference that was kept can still be written after checksums and snapshots") {
  World world;
  const Entities many = spawn_armored(world, 3 * chunk_rows);
  const Entity single = world.spawn(Coins{}, Stun{}).value();
  world.insert_resource(Burn{}).value();

  SECTION("from edit, until the structure changes") {
    Armor& armor = world.edit<Armor>(many[2000]).value();
    check_kept_reference(world, 5, [&] { ++armor.value; });
  }
  SECTION("from edit, across restores and commands that move nothing") {
    Armor& armor = world.edit<Armor>(many[2000]).value();
    for (int round = 0; round < 3; ++round) {
      world.restore(world.snapshot().value()).value();
      tock::input(world, Marker{}).value();
      world.insert(single, Coins{round}).value();
      CHECK_FALSE(world.insert(Entity{}, Coins{}));
      check_kept_reference(world, 2, [&] { ++armor.value; });
    }
  }
  SECTION("from a lookup, to a sparse value") {
    world.insert(many[1], Stun{}).value();
    world.checksum().value();
    world.despawn(many[0]).value();
    Stun* const stun = world.lookup<Stun>().edit_unseen(many[1]);
    check_kept_reference(world, 5, [&] { ++stun->value; });
  }
  SECTION("from each over a small table, until the structure changes") {
    Coins* coins = nullptr;
    world.each([&](Coins& own) { coins = &own; }).value();
    check_kept_reference(world, 5, [&] { ++coins->value; });
  }
  SECTION("from each over a large table, until a tick ends") {
    Armor* armor = nullptr;
    world.each([&](Armor& own) { armor = &own; }).value();
    check_kept_reference(world, 0, [&] { ++armor->value; });
  }
  SECTION("from a start-up system, until the structure changes") {
    Armor* armor = nullptr;
    Schedule schedule;
    schedule.add("find", [&](tock::Lookup<Armor> armors) { armor = armors.edit(many[0]); }).at_startup();
    schedule.run(world);
    check_kept_reference(world, 5, [&] { ++armor->value; });
  }
  SECTION("from edit_resource, for good") {
    Burn& burn = world.edit_resource<Burn>().value();
    world.restore(world.snapshot().value()).value();
    world.spawn().value();
    check_kept_reference(world, 5, [&] { ++burn.value; });
  }
}

TEST_CASE("a chunk that was edited is left alone again after a structural change and a tick") {
  World world;
  const Entities all = spawn_tallied(world, 100);
  ++world.edit<Tallied>(all[0])->value;
  world.spawn(Armor{}).value();
  for (int tick = 0; tick < 2; ++tick) {
    Schedule{}.run(world);
    world.checksum().value();
  }
  Tallied::hashes = 0;
  world.checksum().value();
  CHECK(Tallied::hashes == 0);
}

TEST_CASE("a sparse component or an overwrite does not make a snapshot copy the entity's other values") {
  World world;
  const Entity entity = world.spawn(Tallied{}, Armor{}).value();
  tock::Snapshot snapshot = world.snapshot().value();
  world.insert(entity, Stun{}, Armor{5}).value();
  Tallied::copies = 0;
  world.snapshot(snapshot).value();
  CHECK(Tallied::copies == 0);
}

TEST_CASE("a sparse write is hashed with its own chunk, wherever the other holders are") {
  World world;
  const Entities all = spawn_tallied(world, 10 * chunk_rows);
  for (std::size_t index = 0; index < all.size(); index += 100) world.insert(all[index], Stun{}).value();
  world.checksum().value();
  Schedule schedule;
  schedule.add("write", [&](tock::Lookup<Stun> stuns) { ++stuns.edit(all[3000])->value; });
  schedule.run(world);
  Tallied::hashes = 0;
  world.checksum().value();
  CHECK(Tallied::hashes == chunk_rows);
  CHECK(MarkAudit{}.check(world));
}

TEST_CASE("a snapshot is hashed rightly beside many sparse values that stand still") {
  World world;
  world.spawn_many(2000, [](std::size_t index) { return std::tuple{Marker{}, Stun{static_cast<int>(index)}}; }).value();
  const Entity mover = world.spawn(Armor{}, Stun{7}).value();
  world.checksum().value();
  world.insert(mover, Armor{1}).value();
  const tock::Snapshot snapshot = world.snapshot().value();
  const std::uint64_t expected = world.checksum().value();
  world.insert(mover, Coins{}).value();
  world.spawn(Armor{}).value();
  world.checksum().value();

  tock::detail::Checksum checksum{tock::detail::Engine::of(world), &tock::detail::State::of(snapshot), 1};
  REQUIRE(checksum.job_count() == 1);
  checksum.run(0, 0);
  CHECK(checksum.total() == expected);
}

TEST_CASE("snapshots and restores run no default initialisers") {
  World world;
  const Entity entity = world.spawn(Tickets{}).value();
  tock::Snapshot snapshot = world.snapshot().value();
  world.edit<Tickets>(entity).value() = {std::vector<Ticket>(3), std::vector<NamedTicket>(2)};
  const int drawn = Ticket::last;
  const std::uint64_t expected = world.strict_hash().value();
  world.snapshot(snapshot).value();
  world.edit<Tickets>(entity)->plain.clear();
  world.edit<Tickets>(entity)->named.pop_back();
  world.restore(snapshot).value();
  CHECK(Ticket::last == drawn);
  CHECK(world.strict_hash().value() == expected);
}

TEST_CASE("after a checksum throws, lockstep refuses to go on") {
  World world;
  world.spawn(Tallied{Tallied::unhashable}).value();
  const auto step = [](World& own, std::span<const tock::PlayerInput> /*inputs*/) { Schedule{}.run(own); };
  tock::Lockstep lockstep{world, step};
  lockstep.add_player(0, 0).value();
  lockstep.give_input(0, 0, "").value();
  CHECK_THROWS_AS(lockstep.advance(), std::runtime_error);
  CHECK(code_of(lockstep.rewind()) == ErrorCode::invalid_argument);
}

TEST_CASE("what a hook writes before it throws is seen, though its command moved nothing") {
  World world;
  const Entity entity = world.spawn(Armor{}).value();
  const auto dent = [](Armor& armor) {
    ++armor.value;
    throw std::runtime_error{"stop"};
  };
  world.on<Armor>(Hook::remove, dent).value();
  const std::uint64_t before = world.checksum().value();
  CHECK_THROWS_AS(world.remove<Armor>(entity), std::runtime_error);
  CHECK(world.checksum().value() != before);
}

TEST_CASE("a resource that was edited is left alone again once it has been removed") {
  World world;
  world.insert_resource(Tallied{}).value();
  ++world.edit_resource<Tallied>()->value;
  world.remove_resource<Tallied>().value();
  world.insert_resource(Tallied{}).value();
  Tallied::hashes = 0;
  CHECK(world.checksum().value() == world.checksum().value());
  CHECK(Tallied::hashes == 1);
}

TEST_CASE("a system that takes a checksum sees what it writes through a reference") {
  World world;
  const Entity entity = spawn_armored(world, 1).front();
  world.checksum().value();
  std::vector<std::uint64_t> seen;
  Schedule schedule;
  schedule.add("write", [&](const World& own, tock::Lookup<Armor> armors) {
    Armor* const armor = armors.edit(entity);
    for (int round = 0; round < 2; ++round) {
      seen.push_back(own.checksum().value());
      ++armor->value;
    }
  });
  schedule.run(world);
  CHECK(seen[0] != seen[1]);
  CHECK(MarkAudit{}.check(world));
}

TEST_CASE("every kind of field is hashed as defined, and a snapshot sees each of them change") {
  World world;
  const Voyage full{"north", {1, 2}, {{1, 2}, {3, 4}}, {{"a", "bc"}}, {{{5, 6}, {7, 8}}}};
  const Entity entity = world.spawn(full, Armor{}).value();
  world.spawn(Voyage{}, Armor{}, Stun{}).value();
  world.insert_resource(full).value();
  const std::array<void (*)(Voyage&), 6> changes{
      [](Voyage& voyage) { voyage.name.back() = 'x'; },  [](Voyage& voyage) { voyage.speeds[1] = -0.0F; },
      [](Voyage& voyage) { voyage.stops[1].place = 9; }, [](Voyage& voyage) { voyage.notes->back() = "bd"; },
      [](Voyage& voyage) { voyage.notes.reset(); },      [](Voyage& voyage) { voyage.ends[1].kind = 9; }};
  MarkAudit audit;
  for (const auto change : changes) {
    const tock::Snapshot snapshot = world.snapshot().value();
    const std::uint64_t before = world.strict_hash().value();
    CHECK(audit.check(world));
    change(world.edit<Voyage>(entity).value());
    change(world.edit_resource<Voyage>().value());
    CHECK(audit.check(world));
    CHECK(world.strict_hash().value() != before);
    world.restore(snapshot).value();
    CHECK(world.strict_hash().value() == before);
  }
}

TEST_CASE("several threads may take checksums of one world, beside one that takes a snapshot") {
  World world;
  const Entities all = spawn_tallied(world, 3000);
  for (std::size_t child = 1; child < 600; ++child) world.insert(all[child], ChildOf{all[0]}).value();
  for (int round = 0; round < 10; ++round) {
    write_in_tick(world, all[2000]);
    std::array<std::uint64_t, 3> checksums{};
    tock::Snapshot snapshot;
    std::vector<std::thread> threads;
    threads.reserve(checksums.size());
    for (std::uint64_t& checksum : checksums) threads.emplace_back([&] { checksum = world.checksum().value(); });
    world.snapshot(snapshot).value();
    for (std::thread& thread : threads) thread.join();
    write_in_tick(world, all[0]);
    world.restore(snapshot).value();
    for (const std::uint64_t checksum : checksums) CHECK(checksum == world.checksum().value());
  }
}

TEST_CASE("the determinism check names a value that changes without write access") {
  const auto set_up = [](World& world, Schedule& schedule) {
    world.spawn(Cache{}).value();
    schedule.each("peek", [](const Cache& cache) { ++cache.hits; });
  };
  const auto report = tock::check_determinism(set_up, {.ticks = 3});
  CHECK(code_of(report) == ErrorCode::broken_invariant);
  CHECK(report.error().component == "Cache");
  CHECK(report.error().entity);
}

TEST_CASE("a small world has a small snapshot, whichever stream its ids are from") {
  World world;
  spawn_armored(world, 10);
  Schedule schedule;
  schedule.add("fire", [](Commands& commands) { commands.spawn(Armor{}); });
  schedule.run(world);
  const tock::Snapshot snapshot = world.snapshot().value();
  CHECK(world.memory().snapshots < 12'000);
}

TEST_CASE("many rare sparse types take memory for their holders, and not for every entity") {
  const auto bytes_with = [](std::size_t type_count) {
    World world;
    std::vector<const tock::ComponentType*> types;
    types.reserve(type_count);
    for (std::size_t i = 0; i < type_count; ++i)
      types.push_back(&world.define({.name = "Buff" + std::to_string(i), .fields = {{"v"}}, .sparse = true}).value());
    for (std::size_t i = 0; i < 20'000; ++i) {
      tock::Bundle bundle;
      bundle.add(*types[i % type_count]).value();
      const Entity entity = world.spawn(std::move(bundle)).value();
      if (i % 7 == 0) world.despawn(entity).value();
    }
    CHECK(world.check_invariants());
    CHECK(MarkAudit{}.check(world));
    return world.memory().components;
  };
  CHECK(bytes_with(200) < 2 * bytes_with(10));
}

TEST_CASE("lockstep reports a type without a field list that is added between a guess and its confirmation") {
  struct Unlisted {
    int value = 0;
  };
  World world;
  const auto step = [](World& own, std::span<const tock::PlayerInput> /*inputs*/) { Schedule{}.run(own); };
  tock::Lockstep lockstep{world, step, {.input_delay = 0, .prediction = 2}};
  lockstep.add_player(0, 0).value();
  lockstep.advance().value();
  world.spawn(Unlisted{}).value();
  world.insert_resource(Unlisted{}).value();
  lockstep.give_input(0, 0, "").value();
  CHECK(code_of(lockstep.advance()) == ErrorCode::undescribed_component);
}

TEST_CASE("lockstep hashes only the ticks that are confirmed, whether its guesses were right or wrong") {
  const bool guesses_right = GENERATE(false, true);
  const auto step = [](World& world, std::span<const tock::PlayerInput> inputs) {
    Schedule schedule;
    schedule.each("count", [&](Tallied& tallied) { tallied.value += 1 + static_cast<int>(inputs[0].bytes.size()); });
    schedule.run(world);
  };
  const auto input_at = [&](std::uint64_t tick) { return std::string(guesses_right ? 0 : tick + 1, 'x'); };
  World world;
  World reference;
  for (World* each : {&world, &reference}) each->spawn(Tallied{}, ChildOf{each->spawn(Stun{}).value()}).value();
  Executor executor{2};
  tock::Lockstep lockstep{world, step, {.input_delay = 0, .prediction = 8, .executor = &executor}};
  lockstep.add_player(0, 0).value();
  Tallied::hashes = 0;
  for (std::uint64_t frame = 0; frame < 27; ++frame) {
    if (frame >= 7) lockstep.give_input(0, frame - 7, input_at(frame - 7)).value();
    lockstep.advance().value();
  }
  CHECK(Tallied::hashes == 20);

  const std::vector<tock::TickChecksum> checksums = lockstep.take_checksums();
  CHECK(checksums.size() == 20);
  for (const auto [tick, checksum] : checksums) {
    step(reference, std::array{tock::PlayerInput{0, input_at(tick - 1)}});
    CHECK(checksum == reference.checksum().value());
  }
}

}  // namespace test

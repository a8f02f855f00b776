#include "support/common.hpp"

#include <deque>
#include <set>
#include <thread>

namespace test {

TEST_CASE("a buffer changes nothing until it is applied, and then acts in order") {
  World world;
  CommandBuffer buffer{world};
  const Entity entity = buffer.spawn(Armor{1});
  buffer.insert(entity, Burn{2});
  buffer.remove<Armor, Burn>(entity);
  buffer.insert(entity, Armor{3});
  buffer.despawn(buffer.spawn());
  CHECK(buffer.size() == 6);
  CHECK_FALSE(world.alive(entity));

  const tock::TickReport report = buffer.apply(world);
  CHECK(report.ran());
  CHECK(report.commands() == tock::CommandCounts{.spawn = 2, .insert = 2, .remove = 1, .despawn = 1});
  CHECK(buffer.empty());
  CHECK(world.size() == 1);
  CHECK(world.find<Armor>(entity)->value == 3);
  CHECK(world.find<Burn>(entity) == nullptr);
}

TEST_CASE("a buffer fills the lowest vacant slots, after few deaths and after many") {
  const std::size_t step = GENERATE(std::size_t{700}, std::size_t{3});
  World world;
  CommandBuffer buffer{world};
  Entities level;
  for (int i = 0; i < 3000; ++i) level.push_back(buffer.spawn());
  buffer.apply(world);

  for (std::size_t round = 0; round < 3; ++round) {
    for (std::size_t index = round; index < level.size(); index += step) world.despawn(level[index]).value();
    Schedule{}.run(world);
    buffer.apply(world);
    for (std::size_t index = round; index < level.size(); index += step)
      REQUIRE(tock::detail::place_of(buffer.spawn()) == tock::detail::place_of(level[index]));
    CHECK(buffer.apply(world).rejected().empty());
    CHECK(world.size() == level.size());
  }
}

TEST_CASE("a rejection names its entities, component and line, and apply goes on") {
  World world;
  CommandBuffer buffer{world};
  const Entity dead = buffer.spawn();
  const Entity living = buffer.spawn();
  buffer.despawn(dead);
  const std::uint32_t line = __LINE__ + 1;
  buffer.insert(living, ChildOf{dead}, Armor{});
  buffer.insert(dead, Burn{});
  buffer.insert(living, Coins{});

  const std::vector<tock::Error> rejected = buffer.apply(world).rejected();
  REQUIRE(rejected.size() == 2);
  CHECK(rejected[0].code == ErrorCode::dead_target);
  CHECK(rejected[0].entity == living);
  CHECK(rejected[0].target == dead);
  CHECK(rejected[0].component == "ChildOf");
  CHECK(rejected[0].where.line == line);
  CHECK(contains(rejected[0].where.file, "buffer_test.cpp"));
  CHECK(rejected[1].code == ErrorCode::stale_entity);
  CHECK(rejected[1].where.line == line + 1);
  CHECK(world.components(living) == std::vector{&tock::type_of<Coins>});
}

TEST_CASE("no id is issued twice, by any mix of buffers, direct calls and systems") {
  World world;
  Entities issued;
  Schedule schedule;
  schedule.add("spawn", [&](Commands& commands) { issued.push_back(commands.spawn()); });
  std::deque<CommandBuffer> buffers;
  Random random{3};
  for (int step = 0; step < 5000; ++step) {
    if (buffers.size() < 3) buffers.emplace_back(world);
    CommandBuffer& buffer = buffers[random.below(buffers.size())];
    switch (random.below(8)) {
      case 0: buffers.pop_front(); break;
      case 1: buffer.clear(); break;
      case 2: REQUIRE(buffer.apply(world).rejected().empty()); break;
      case 3: REQUIRE(schedule.run(world).rejected().empty()); break;
      case 4: issued.push_back(world.spawn().value()); break;
      case 5:
        for (const Entity entity : in_iteration_order(world)) world.despawn(entity).value();
        break;
      default: issued.push_back(buffer.spawn());
    }
  }
  CHECK(std::set<Entity>{issued.begin(), issued.end()}.size() == issued.size());
}

TEST_CASE("another thread may record into a buffer while the world ticks") {
  const auto play = [] {
    World world;
    Schedule schedule;
    schedule.add("spawn", [](Commands& commands) { commands.spawn(Burn{}); });
    CommandBuffer buffer{world};
    for (int round = 0; round < 3; ++round) {
      std::thread loader{[&buffer] {
        for (int i = 0; i < 2000; ++i) buffer.spawn(Armor{i});
      }};
      for (int tick = 0; tick < 100; ++tick) schedule.run(world);
      loader.join();
      REQUIRE(buffer.apply(world).rejected().empty());
    }
    return world.checksum().value();
  };
  CHECK(play() == play());
}

TEST_CASE("a buffer that cannot be applied keeps its commands") {
  World world;
  world.spawn().value();
  CommandBuffer buffer{world};
  world.each([&](Entity entity) {
    buffer.despawn(entity);
    const tock::TickReport report = buffer.apply(world);
    CHECK_FALSE(report.ran());
    CHECK(codes_of(report) == Codes{ErrorCode::world_locked});
  });
  buffer.apply(world);
  CHECK(world.size() == 0);
}

TEST_CASE("what a hook records into the buffer being applied waits for the next apply") {
  World world;
  CommandBuffer buffer{world};
  world.on<Armor>(Hook::add, [&] { buffer.spawn(Name{std::string(50, 'x')}); }).value();
  buffer.spawn(Armor{});
  buffer.apply(world);
  buffer.spawn(Burn{});
  CHECK(world.size() == 1);
  CHECK(buffer.apply(world).rejected().empty());
  CHECK(world.size() == 3);
}

TEST_CASE("a buffer too many cannot spawn, and says why") {
  World world;
  std::deque<CommandBuffer> buffers;
  for (int i = 0; i < 1025; ++i) buffers.emplace_back(world);
  CHECK_FALSE(buffers.back().spawn());
  CHECK(contains(buffers.back().apply(world).rejected().at(0).message(), "while 1024 others exist"));
  buffers.pop_front();
  CHECK(CommandBuffer{world}.spawn());
}

TEST_CASE("a buffer can be moved with its commands") {
  World world;
  std::vector<CommandBuffer> buffers;
  for (int i = 0; i < 9; ++i) {
    CommandBuffer& buffer = buffers.emplace_back(world);
    if (i % 2 == 0) buffer.spawn(Name{std::string(40, 'x')});
  }
  buffers.erase(buffers.begin());
  for (CommandBuffer& buffer : buffers) {
    buffer.spawn(Armor{});
    CHECK(buffer.apply(world).rejected().empty());
  }
  CHECK(world.size() == 4 + 8);
}

TEST_CASE("small applies reuse the lowest vacant slots, past any number of full ones") {
  World world;
  CommandBuffer buffer{world};
  Entities spawned;
  for (int i = 0; i < 1000; ++i) {
    spawned.push_back(buffer.spawn());
    buffer.apply(world);
  }
  for (const std::size_t gone : {700U, 130U}) buffer.despawn(spawned[gone]);
  buffer.apply(world);
  for (const char* slot : {"16:130@", "16:700@", "16:1000@"}) CHECK(to_string(buffer.spawn()).starts_with(slot));
}

}  // namespace test

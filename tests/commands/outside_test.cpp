#include "support/job_systems.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <optional>
#include <thread>

namespace test {

using tock::OutsideBuffer;
using tock::Promise;

TEST_CASE("submissions are taken at a tick's start, by source and then in order") {
  World world;
  OutsideBuffer second = OutsideBuffer::open(world, 9).value();
  OutsideBuffer first = OutsideBuffer::open(world, 2).value();
  const Entity parent = second.spawn(Armor{3});
  second.submit().value();
  first.spawn(Armor{1});
  first.submit().value();
  second.insert(second.spawn(Armor{4}), Likes{parent});
  second.insert(Entity{}, Burn{});
  second.submit().value();
  first.spawn(Armor{2});
  first.submit().value();
  first.spawn(Armor{5});

  Numbers seen;
  Schedule schedule;
  schedule.add("look", [&](const World& own) { seen = values_of<Armor>(own); });
  const tock::TickReport report = schedule.run(world);
  CHECK(seen == Numbers{1, 2, 3, 4});
  REQUIRE(codes_of(report) == Codes{ErrorCode::stale_entity});
  CHECK(report.rejected()[0].system == "outside 9");
}

TEST_CASE("a full source pushes back, and drops nothing") {
  World world;
  OutsideBuffer buffer = OutsideBuffer::open(world, 0, 1).value();
  buffer.spawn(Armor{1});
  buffer.try_submit().value();
  buffer.spawn(Armor{2});
  CHECK(code_of(buffer.try_submit()) == ErrorCode::limit_exceeded);
  Schedule{}.run(world);
  buffer.try_submit().value();
  Schedule{}.run(world);
  CHECK(values_of<Armor>(world) == Numbers{1, 2});
}

TEST_CASE("threads that flood a world lose nothing, and do not shift the ids of lanes") {
  constexpr int count = 300;
  same_on_any_threads([](Executor& threads) {
    World world;
    std::vector<std::jthread> loaders;
    loaders.reserve(3);
    for (std::uint32_t source = 0; source < 3; ++source) {
      loaders.emplace_back([buffer = OutsideBuffer::open(world, source, 2).value()]() mutable {
        Entity last = buffer.spawn();
        for (int i = 1; i < count; ++i) {
          last = buffer.spawn(Name{std::string(40, 'x')}, ChildOf{last});
          buffer.submit().value();
        }
      });
    }
    Schedule schedule;
    schedule.add("own", [](tock::Time time, Commands& commands) {
      if (time.tick < 10) commands.spawn(Armor{});
    });
    while (world.size() < 3 * count + 10) REQUIRE(schedule.run(world, threads).rejected().empty());
    Entities ids = in_iteration_order(world);
    std::ranges::sort(ids);
    return tock::stable_hash(ids);
  });
}

TEST_CASE("a source is open once at a time, never repeats an id, and may outlive its world") {
  std::optional<World> world{std::in_place};
  CHECK(code_of(OutsideBuffer::open(*world, OutsideBuffer::max_sources)) == ErrorCode::invalid_argument);
  CHECK(code_of(OutsideBuffer::open(*world, 0, 0)) == ErrorCode::invalid_argument);
  const Entity dropped = OutsideBuffer::open(*world, 0)->spawn(Name{std::string(40, 'x')});
  OutsideBuffer buffer = OutsideBuffer::open(*world, 0, 1).value();
  CHECK(code_of(OutsideBuffer::open(*world, 0)) == ErrorCode::invalid_argument);
  CHECK(buffer.spawn(Name{std::string(40, 'x')}) != dropped);
  buffer.submit().value();
  tock::Result<void> waited;
  std::thread waiting{[&] { waited = buffer.submit(); }};
  world.reset();
  waiting.join();
  CHECK(code_of(waited) == ErrorCode::wrong_world);
}

TEST_CASE("promised work arrives on its tick, with the same ids, however long it takes") {
  const auto play = [](bool late) {
    World world;
    Promise promise = Promise::make(world, 3).value();
    const auto work = [&promise] {
      promise.commands().spawn(Armor{});
      promise.keep();
    };
    if (!late) work();
    Numbers sizes;
    Schedule schedule;
    schedule.add("count", [&](tock::Structure seen) { sizes.push_back(static_cast<int>(seen.size())); });
    std::jthread worker;
    while (world.tick() < 5) {
      CHECK(Promise::holds_up(world) == (late && world.tick() == 3));
      if (late && world.tick() == 3) worker = std::jthread{work};
      schedule.run(world);
    }
    CHECK(sizes == Numbers{0, 0, 0, 1, 1});
    return world.checksum().value();
  };
  CHECK(play(true) == play(false));
}

TEST_CASE("a promise that is dropped is reported, and one for the past is refused") {
  World world;
  Promise::make(world, 0)->commands().spawn(Armor{});
  CHECK(codes_of(Schedule{}.run(world)) == Codes{ErrorCode::broken_promise});
  CHECK(world.size() == 0);
  CHECK(code_of(Promise::make(world, 0)) == ErrorCode::invalid_argument);
}

}  // namespace test

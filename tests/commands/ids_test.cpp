#include "support/common.hpp"

#include "buffers/ids.hpp"
#include "core_engine.hpp"

#include <algorithm>

namespace test {

using tock::detail::place_of;
using tock::detail::start_of_stream;

TEST_CASE("a lane takes the slots that were vacant when the phase began, with a new epoch") {
  World world;
  Entities spawned;
  Schedule schedule;
  schedule.add("spawn", [&](Commands& commands) {
    if (world.tick() == 1) commands.despawn(spawned[0]);
    for (int i = 0; i < 3; ++i) spawned.push_back(commands.spawn());
  });
  schedule.run(world);
  world.despawn(spawned[1]).value();
  schedule.run(world);
  Lines ids;
  for (const Entity entity : spawned) ids.push_back(to_string(entity));
  CHECK(ids == Lines{"2048:0@1", "2048:1@1", "2048:2@1", "2048:1@2", "2048:3@2", "2048:4@2"});
}

TEST_CASE("a lane whose stream is full goes on past the other lanes' streams, until there are none", "[large]") {
  World world;
  tock::detail::LaneIds ids{tock::detail::Engine::of(world), 65'530, 4};
  const auto skip_stream = [&] {
    for (std::uint64_t slot = 1; slot < tock::detail::slots_per_stream; ++slot) static_cast<void>(ids.next());
  };
  CHECK(place_of(ids.next()) == start_of_stream(65'530));
  skip_stream();
  CHECK(place_of(ids.next()) == start_of_stream(65'534));
  skip_stream();
  CHECK_FALSE(ids.next());
  CHECK_FALSE(ids.next());
}

TEST_CASE("a burst that wanders from lane to lane leaves no cells behind") {
  World world;
  for (int i = 0; i < 64; ++i) world.spawn(Armor{i}).value();
  Schedule schedule;
  schedule.each("clear", [](Entity entity, Marker, Commands& commands) { commands.despawn(entity); }).grain(1U << 20U);
  schedule
      .each("burst",
            [](Armor index, const World& seen, Commands& commands) {
              for (int i = 0; i < 2000 && seen.tick() == static_cast<std::uint64_t>(index.value); ++i)
                commands.spawn(Marker{});
            })
      .grain(1);
  std::size_t highest = 0;
  for (int tick = 0; tick < 64; ++tick) {
    schedule.run(world);
    world.each(
        [&](Entity entity) { highest = std::max(highest, static_cast<std::size_t>(world.cells().find(entity))); });
  }
  CHECK(world.size() == 2064);
  CHECK(highest < 3000);
}

}  // namespace test

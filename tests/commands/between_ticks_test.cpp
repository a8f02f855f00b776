#include "support/job_systems.hpp"

#include <cfenv>

namespace test {
namespace {

TEST_CASE("a schedule that only looks, between ticks, changes neither ids nor the next report") {
  const auto play = [](int frames) {
    World world;
    world.on<Coins>(Hook::add, [](Commands& commands) { commands.insert(Entity{}, Armor{}); }).value();
    world.spawn(Coins{}).value();
    Schedule draw{{.name = "draw", .counts_as_tick = false}};
    draw.add("look", [](tock::Parallel /*parallel*/, Commands& /*unused*/) {});
    for (int frame = 0; frame < frames; ++frame) CHECK(draw.run(world).rejected().empty());
    Schedule game;
    game.add("spawn", [](Commands& commands) { commands.spawn(Armor{}); });
    CHECK(codes_of(game.run(world)) == Codes{ErrorCode::stale_entity});
    return world.checksum().value();
  };
  CHECK(play(0) == play(3));
}

TEST_CASE("a resource that a promise brings is there for its tick") {
  World world;
  Schedule schedule;
  int seen = 0;
  schedule.add("read", [&](tock::Resource<const Coins> coins) { seen = coins->value; });
  CHECK_FALSE(schedule.run(world).ran());
  tock::Promise promise = tock::Promise::make(world, 0).value();
  promise.commands().insert_resource(Coins{5});
  promise.keep().value();
  CHECK(schedule.run(world).rejected().empty());
  CHECK(seen == 5);
}

TEST_CASE("a start-up system does not free the local of a namesake in another schedule") {
  World world;
  Schedule steady;
  Schedule once;
  std::size_t length = 0;
  steady.add("count", [&](tock::Local<Numbers> numbers) { length = (numbers->push_back(1), numbers->size()); });
  once.add("count", [](tock::Local<Numbers> /*numbers*/) {}).at_startup();
  steady.run(world);
  once.run(world);
  steady.run(world);
  CHECK(length == 1);
}

TEST_CASE("a row that comes to match a change filter during the loop is marked as changed") {
  World world;
  const Entity first = world.spawn(Armor{}, Burn{}).value();
  const Entity second = world.spawn(Armor{}, Burn{}).value();
  Entities changed;
  Schedule schedule;
  schedule.add("spread", [&](tock::Query<Burn, tock::Changed<Armor>> query, tock::Lookup<Armor> armors) {
    query.each([&](Burn& burn) { armors.edit(second)->value = ++burn.value; });
  });
  schedule.add("watch", [&](tock::Query<tock::Changed<Burn>> query) {
    query.each([&](Entity entity) { changed.push_back(entity); });
  });
  schedule.run(world);
  changed.clear();
  world.edit<Armor>(first)->value = 1;
  schedule.run(world);
  CHECK(changed == Entities{first, second});
}

TEST_CASE("a hook's skipped commands count against its budget, so nothing is dropped unreported") {
  World world{{.hook_budget = 10, .hook_budget_per_entity = 0}};
  world.on<Coins>(Hook::add, [](Entity self, Commands& commands) { commands.insert(self, Burn{}); }).value();
  world
      .on<Burn>(Hook::add,
                [](Entity self, Commands& commands) {
                  commands.only_if({tock::alive(Entity{})}, [&] {
                    for (int i = 0; i < 20; ++i) commands.insert(self, Marker{});
                  });
                })
      .value();
  world.on<Burn>(Hook::insert, [](Entity self, Commands& commands) { commands.insert(self, Armor{}); }).value();
  CommandBuffer buffer{world};
  buffer.spawn(Coins{});
  CHECK(codes_of(buffer.apply(world)) == Codes{ErrorCode::hook_overflow});
}

TEST_CASE("every lane rounds as the calling thread does, also in long double") {
  Executor executor = eager(Executor{4});
  executor.run(4, [](std::size_t /*index*/, std::size_t /*thread*/) {});
  std::fesetround(FE_UPWARD);
  Meeting meeting{4};
  std::atomic<int> upward{0};
  executor.run(4, [&](std::size_t /*index*/, std::size_t /*thread*/) {
    meeting.attend();
    const volatile long double tiny = 1e-60L;
    upward += 1 + tiny > 1 ? 1 : 0;
  });
  std::fesetround(FE_TONEAREST);
  CHECK(upward == 4);
}

}  // namespace
}  // namespace test

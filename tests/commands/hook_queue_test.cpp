#include "support/common.hpp"

namespace test {

TEST_CASE("hooks' commands run first in, first out, before the next recorded command") {
  World world;
  std::vector<int> order;
  world.on<Armor>(Event::add, [&](const Armor& armor, Commands& commands) {
    order.push_back(armor.value);
    if (armor.value >= 100) return;
    commands.spawn(Armor{10 * armor.value + 1});
    commands.spawn(Armor{10 * armor.value + 2});
  });
  CommandBuffer buffer{world};
  buffer.spawn(Armor{1});
  buffer.spawn(Armor{999});
  CHECK(buffer.apply(world).commands().spawn == 8);
  CHECK(order == std::vector{1, 11, 12, 111, 112, 121, 122, 999});
}

TEST_CASE("a direct call runs its hooks' commands, and the next report lists their rejections") {
  World world;
  world.on<Armor>(Event::add, [](Entity self, Commands& commands) {
    commands.insert(self, Burn{});
    commands.insert(Entity{}, Burn{});
  });
  CHECK(world.find<Burn>(world.spawn(Armor{}).value()) != nullptr);
  CHECK(codes_of(Schedule{}.run(world)) == Codes{ErrorCode::stale_entity});
  CHECK(Schedule{}.run(world).rejected().empty());
}

TEST_CASE("past the budget the rest of the queue is dropped, with one hook_overflow") {
  World world{{.hook_budget = 100, .hook_budget_per_entity = 10}};
  const int fan_out = GENERATE(1, 2, 500);
  int calls = 0;
  world.on<Armor>(Event::insert, [&](Entity self, Commands& commands) {
    ++calls;
    for (int i = 0; i < fan_out; ++i) commands.insert(self, Armor{});
  });
  Schedule schedule;
  Entity first;
  schedule.add("loop", [&](Commands& commands) {
    first = commands.spawn(Armor{});
    commands.spawn(Armor{});
  });
  const tock::TickReport report = schedule.run(world);
  CHECK(codes_of(report) == Codes{ErrorCode::hook_overflow, ErrorCode::hook_overflow});
  CHECK(report.rejected()[0].entity == first);
  CHECK(report.rejected()[0].system == "loop");
  CHECK(calls == (1 + 110) + (1 + 120));
}

TEST_CASE("a queue of exactly the budget does not overflow") {
  World world{{.hook_budget = 5, .hook_budget_per_entity = 0}};
  world.on<Armor>(Event::add, [](Armor armor, Commands& commands) {
    if (armor.value > 0) commands.spawn(Armor{armor.value - 1});
  });
  CommandBuffer buffer{world};
  buffer.spawn(Armor{5});
  CHECK(buffer.apply(world).rejected().empty());
  buffer.spawn(Armor{6});
  CHECK(codes_of(buffer.apply(world)) == Codes{ErrorCode::hook_overflow});
}

TEST_CASE("a cascade's budget counts the entities that it despawned") {
  World world{{.hook_budget = 0, .hook_budget_per_entity = 1}};
  world.on<ChildOf>(Event::despawn, [](Commands& commands) { commands.spawn(Marker{}); }).value();
  const Entity root = world.spawn().value();
  for (int i = 0; i < 50; ++i) world.spawn(ChildOf{root}).value();
  world.despawn(root).value();
  CHECK(world.size() == 50);
}

}  // namespace test

#include "support/common.hpp"

namespace test {

TEST_CASE("hooks' commands run first in, first out, before the next recorded command") {
  World world;
  std::vector<int> order;
  world
      .on<Armor>(Hook::add,
                 [&](const Armor& armor, Commands& commands) {
                   order.push_back(armor.value);
                   if (armor.value >= 100) return;
                   commands.spawn(Armor{10 * armor.value + 1});
                   commands.spawn(Armor{10 * armor.value + 2});
                 })
      .value();
  CommandBuffer buffer{world};
  buffer.spawn(Armor{1});
  buffer.spawn(Armor{999});
  CHECK(buffer.apply(world).commands().spawn == 8);
  CHECK(order == std::vector{1, 11, 12, 111, 112, 121, 122, 999});
}

TEST_CASE("a direct call runs its hooks' commands, and the next report lists their rejections") {
  World world;
  world
      .on<Armor>(Hook::add,
                 [](Entity self, Commands& commands) {
                   commands.insert(self, Burn{});
                   commands.insert(Entity{}, Burn{});
                 })
      .value();
  CHECK(world.find<Burn>(world.spawn(Armor{}).value()) != nullptr);
  CHECK(codes_of(Schedule{}.run(world)) == Codes{ErrorCode::stale_entity});
  CHECK(Schedule{}.run(world).rejected().empty());
}

TEST_CASE("past the budget the rest of the queue is dropped, with one hook_overflow") {
  World world{{.hook_budget = 100, .hook_budget_per_entity = 10}};
  const int fan_out = GENERATE(1, 2, 500);
  int calls = 0;
  world
      .on<Armor>(Hook::insert,
                 [&](Entity self, Commands& commands) {
                   ++calls;
                   for (int i = 0; i < fan_out; ++i) commands.insert(self, Armor{});
                 })
      .value();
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
  world
      .on<Armor>(Hook::add,
                 [](Armor armor, Commands& commands) {
                   if (armor.value > 0) commands.spawn(Armor{armor.value - 1});
                 })
      .value();
  CommandBuffer buffer{world};
  buffer.spawn(Armor{5});
  CHECK(buffer.apply(world).rejected().empty());
  buffer.spawn(Armor{6});
  CHECK(codes_of(buffer.apply(world)) == Codes{ErrorCode::hook_overflow});
}

TEST_CASE("a cascade's budget counts the entities that it despawned") {
  World world{{.hook_budget = 0, .hook_budget_per_entity = 1}};
  world.on<ChildOf>(Hook::despawn, [](Commands& commands) { commands.spawn(Marker{}); }).value();
  const Entity root = world.spawn().value();
  for (int i = 0; i < 50; ++i) world.spawn(ChildOf{root}).value();
  world.despawn(root).value();
  CHECK(world.size() == 50);
}

TEST_CASE("a handler sees every rejection at once, and the backlog from direct calls is bounded") {
  World world;
  std::size_t handled = 0;
  tock::on_rejection(world, [&](const tock::Error& error) { handled += error.from_hook ? 1 : 1000'000; }).value();
  world.on<Armor>(Hook::add, [](Commands& commands) { commands.insert(Entity{}, Burn{}); }).value();
  for (int i = 0; i < 1500; ++i) world.spawn(Armor{}).value();
  CHECK(handled == 1500);
  const tock::TickReport report = Schedule{}.run(world);
  CHECK(report.rejected().size() == 1024);
  CHECK(contains(report.warnings().at(0).message(), "476 more"));

  Schedule broken;
  broken.add("a", [] {}).after("typo");
  broken.run(world);
  CHECK(handled == 1'001'500);
}

TEST_CASE("the printing handler keeps to its rate, and counts what it leaves out") {
  tock::detail::RejectionThrottle print{2};
  const tock::Error error{.code = ErrorCode::cycle, .detail = "x"};
  Lines lines;
  for (const double now : {5.0, 5.1, 5.2, 5.9, 6.0}) lines.push_back(print.text_for(error, now));
  CHECK(lines == Lines{"tock: cycle: x\n", "tock: cycle: x\n", "", "", "tock: cycle: x [after 2 not shown]\n"});
}

TEST_CASE("the report of an apply that threw does not leak into the next") {
  World world;
  world.on<Armor>(Hook::add, [] { throw 1; }).value();
  CommandBuffer buffer{world};
  buffer.insert(Entity{}, Burn{});
  buffer.spawn(Armor{});
  CHECK_THROWS(buffer.apply(world));
  const tock::TickReport report = Schedule{}.run(world);
  CHECK(report.rejected().empty());
  CHECK(report.commands() == tock::CommandCounts{});
}

TEST_CASE("a query in a hook is warned of once, even if its result is dropped") {
  World world;
  world.on<Armor>(Hook::add, [](World& seen) { seen.each([](Entity) {}); }).value();
  spawn_armored(world, 2);
  Schedule schedule;
  const std::vector<tock::Error> warnings = schedule.run(world).warnings();
  REQUIRE(warnings.size() == 1);
  CHECK(warnings[0].message() == "world_locked: a hook may not run queries");
  CHECK(schedule.run(world).warnings().empty());
}

TEST_CASE("in a run of spawns, each one's hook commands come before the next spawn") {
  World world;
  world.on<Burn>(Hook::add, [](const Burn& burn, Commands& commands) { commands.spawn(Armor{burn.value}); }).value();
  Numbers sizes;
  world.on<Burn>(Hook::insert, [&](const World& seen) { sizes.push_back(static_cast<int>(seen.size())); }).value();
  CommandBuffer buffer{world};
  buffer.spawn_many(5, [](std::size_t /*index*/) { return Burn{}; });
  buffer.apply(world);
  CHECK(sizes == Numbers{1, 3, 5, 7, 9});
}

}  // namespace test

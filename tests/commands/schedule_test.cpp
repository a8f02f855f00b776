#include "support/job_systems.hpp"

#include <atomic>
#include <functional>
#include <stdexcept>

namespace test {
namespace {

void nothing() {}

/// Runs two whole systems with their lanes reversed, and tells whether the schedule kept them in order anyway.
template <class First, class Second>
bool kept_in_order() {
  World world;
  std::string order;
  Schedule schedule;
  schedule.add("first", [&](First) { order += '1'; });
  schedule.add("second", [&](Second) { order += '2'; });
  Executor reversed = unruly(Executor{1}, true);
  schedule.run(world, reversed);
  return order == "12";
}

}  // namespace

TEST_CASE("the order is that of adding, and a system moves only as far as it asks") {
  Schedule schedule;
  tock::ScheduleEntry a = schedule.add("a", nothing);
  schedule.add("b", nothing);
  tock::ScheduleEntry c = schedule.add("c", nothing);
  tock::ScheduleEntry d = schedule.add("d", nothing);
  Lines expected{"a", "b", "c", "d"};
  SECTION("unadjusted") {}
  SECTION("before") {
    c.before("a");
    expected = {"c", "a", "b", "d"};
  }
  SECTION("after") {
    a.after("c");
    expected = {"b", "c", "a", "d"};
  }
  SECTION("a chain") {
    c.before("b");
    d.before("c").after("a");
    expected = {"a", "d", "c", "b"};
  }
  CHECK(schedule.order().value() == expected);
}

TEST_CASE("an invalid schedule does not run, and its error names the systems") {
  World world;
  Schedule schedule;
  bool ran = false;
  tock::ScheduleEntry a = schedule.add("a", [&] { ran = true; });
  std::string cause;
  SECTION("a repeated name") {
    schedule.add("a", nothing);
    cause = "two systems or sets have this name (system \"a\")";
  }
  SECTION("an unknown name") {
    a.before("ghost");
    cause = "\"ghost\"";
  }
  SECTION("a loop") {
    schedule.add("b", nothing).after("a");
    schedule.add("c", nothing).after("b").before("a");
    cause = R"("a" after "c" after "b" after "a")";
  }
  SECTION("no grain") {
    a.grain(0);
    cause = "grain";
  }
  const tock::TickReport report = schedule.run(world);
  REQUIRE(codes_of(report) == Codes{ErrorCode::invalid_schedule});
  CHECK(contains(report.rejected()[0].message(), cause));
  CHECK_FALSE((ran || report.ran() || world.tick() != 0));
}

TEST_CASE("conflicts are read off the parameter types") {
  using tock::Lookup;
  using tock::Query;
  CHECK(kept_in_order<Query<Armor>, Query<Armor>>());
  CHECK(kept_in_order<Query<Armor>, Lookup<const Armor>>());
  CHECK(kept_in_order<Query<const Armor*>, Lookup<Armor>>());
  CHECK(kept_in_order<Query<Armor*>, const World&>());
  CHECK(kept_in_order<const World&, Query<Armor>>());
  CHECK_FALSE(kept_in_order<Query<const Armor>, Query<const Armor>>());
  CHECK_FALSE(kept_in_order<Query<Armor>, Query<Burn, tock::With<Armor>>>());
  CHECK_FALSE(kept_in_order<const World&, Query<const tock::Children>>());
  CHECK_FALSE(kept_in_order<Commands&, Commands&>());
}

TEST_CASE("systems without a conflict overlap, unless one is put after the other") {
  World world;
  world.spawn(Armor{}, Burn{}).value();
  Meeting meeting{2};
  bool over = false;
  Schedule schedule;
  schedule.add("later", [&] { over = meeting.took_place(); }).after("armor").after("burn");
  schedule.each("armor", [&](Armor&) { meeting.attend(); });
  schedule.each("burn", [&](Burn&) { meeting.attend(); });
  Executor threads{3};
  schedule.run(world, threads);
  CHECK(over);
}

TEST_CASE("lanes cover each row once, and their commands apply in row order") {
  World world;
  for (int i = 0; i < 700; ++i) {
    const Entity entity = world.spawn(Armor{}).value();
    if (i % 3 == 0) world.insert(entity, Marker{}).value();
    if (i % 200 == 0) world.insert(entity, Coins{}).value();
  }
  world.despawn(world.spawn(Armor{}, Name{}).value()).value();
  Entities applied;
  world.on<Burn>(Hook::add, [&](Entity entity) { applied.push_back(entity); }).value();
  const Entities expected = in_iteration_order(world);

  Schedule schedule;
  const auto ignite = [](Entity entity, Armor& armor, Commands& commands) {
    commands.insert(entity, Burn{++armor.value});
  };
  schedule.each("ignite", ignite).grain(GENERATE(std::size_t{1}, std::size_t{33}, ~std::size_t{0}));
  Executor threads = unruly(Executor{3}, true);
  schedule.run(world, threads);
  CHECK(applied == expected);
  world.each([](Armor armor) { REQUIRE(armor.value == 1); });
}

TEST_CASE("a whole system queries and looks up") {
  World world;
  const Entity bank = world.spawn(Coins{0}).value();
  world.spawn(Armor{1}).value();
  world.spawn(Armor{2}, Burn{}).value();
  world.spawn(Armor{4}, Marker{}).value();
  Schedule schedule;
  schedule.add("tax", [bank](tock::Query<Armor, tock::Without<Burn>> payers, tock::Lookup<Coins> coins) {
    payers.each([&](Entity, Armor& armor) { coins.edit(bank)->value += armor.value--; });
    coins.edit(bank)->value += 100 * static_cast<int>(payers.count());
  });
  schedule.run(world);
  schedule.run(world);
  CHECK(world.find<Coins>(bank)->value == 205 + 203);
}

TEST_CASE("a schedule follows new tables, new systems and other worlds") {
  Schedule schedule;
  schedule.each("grow", [](Armor& armor) { ++armor.value; });
  for (int round = 0; round < 3; ++round) {
    World world;
    schedule.run(world);
    const Entity entity = world.spawn(Armor{}, Burn{}).value();
    schedule.run(world);
    World moved = std::move(world);
    schedule.each("grow " + std::to_string(round), [](Armor& armor) { armor.value += 10; });
    schedule.run(moved);
    CHECK(moved.find<Armor>(entity)->value == 2 + 20 * round + 10);
  }
}

TEST_CASE("structural calls are refused inside a system") {
  World world;
  Schedule schedule;
  Codes codes;
  schedule.add("meddle", [&] {
    World other;
    codes = {world.spawn().error().code, codes_of(Schedule{}.run(world)).at(0), codes_of(schedule.run(other)).at(0)};
  });
  schedule.run(world);
  CHECK(codes == Codes{ErrorCode::world_locked, ErrorCode::world_locked, ErrorCode::invalid_schedule});
}

TEST_CASE("of several systems that throw, the first in the schedule wins and no command leaks") {
  World world;
  world.spawn(Armor{}).value();
  bool failing = true;
  Schedule schedule;
  schedule.each("writes", [](Armor&, Commands& commands) { commands.spawn(Burn{}); });
  schedule.each("waits, then throws", [&](Armor&) {
    if (failing) throw std::domain_error{"first in order"};
  });
  schedule.add("throws at once", [&] {
    if (failing) throw std::range_error{"first in time"};
  });
  Executor threads = eager(Executor{GENERATE(1, 4)});
  CHECK_THROWS_AS(schedule.run(world, threads), std::domain_error);
  CHECK(world.size() == 1);
  failing = false;
  schedule.run(world, threads);
  CHECK(world.size() == 2);
}

TEST_CASE("a thread may start a lane while it waits inside another") {
  // As oneTBB does in a nested loop.
  class NestingJobs final : public tock::JobSystem {
   public:
    [[nodiscard]] std::size_t thread_count() const noexcept override { return 2; }
    void run(std::size_t /*count*/, const Job& job) override {
      help = [&job] { job(1, 0); };
      job(0, 0);
    }
    std::function<void()> help;
  };
  auto owned = std::make_unique<NestingJobs>();
  const NestingJobs& jobs = *owned;
  Executor executor{std::move(owned)};

  World world;
  Schedule schedule;
  schedule.add("outer", [&](Commands& commands) {
    commands.spawn(Armor{1});
    jobs.help();
    commands.spawn(Armor{2});
  });
  schedule.add("inner", [](Commands& commands) { commands.spawn(Armor{3}); });
  schedule.run(world, executor);
  std::vector<int> values;
  world.each([&](Armor armor) { values.push_back(armor.value); });
  CHECK(values == std::vector{1, 2, 3});
}

TEST_CASE("more lanes than there are streams is an error that names the system") {
  World world;
  for (int i = 0; i < 128; ++i) world.spawn().value();
  Schedule schedule;
  for (int i = 0; i < 497; ++i) schedule.each(std::to_string(i), [](Commands&) {}).grain(1);
  const tock::TickReport report = schedule.run(world);
  REQUIRE(codes_of(report) == Codes{ErrorCode::limit_exceeded});
  CHECK(report.rejected()[0].system == "496");
}

}  // namespace test

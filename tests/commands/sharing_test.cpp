#include "support/job_systems.hpp"

#include <bit>
#include <cmath>

namespace test {
namespace {

struct Mass {
  float total = 0;
  void merge(const Mass& share) { total += share.total; }
};

}  // namespace

TEST_CASE("a floating-point reduction is the same at any thread count") {
  const float total = same_on_any_threads([](Executor& threads) {
    World world;
    spawn_armored(world, 5000);
    world.insert_resource(Mass{123}).value();
    float seen = 0;
    Schedule schedule;
    const auto weigh = [](Armor armor, tock::Reduce<Mass> mass) {
      mass->total += 1 / static_cast<float>(armor.value + 1);
    };
    schedule.each("weigh", weigh).grain(50);
    schedule.add("read", [&](tock::Resource<const Mass> mass) { seen = mass->total; });
    for (int tick = 0; tick < 2; ++tick) schedule.run(world, threads);
    return seen;
  });
  CHECK(std::abs(total - 9.09451F) < 1e-3F);
}

TEST_CASE("a reduction over no rows gives the default") {
  World world;
  world.insert_resource(Mass{123}).value();
  Schedule schedule;
  schedule.each("weigh", [](Armor, tock::Reduce<Mass>) {});
  schedule.run(world);
  CHECK(world.get_resource<Mass>()->total == 0);
}

TEST_CASE("locals live in the world, by the names of the schedule and the system") {
  Numbers seen;
  const auto counting = [&seen](const char* name) {
    Schedule schedule{{.name = name}};
    schedule.add("count", [&seen](tock::Local<int> count, tock::Local<Coins> coins) {
      seen.push_back(++*count * coins->value);
    });
    return schedule;
  };
  World world;
  World other;
  Schedule first = counting("a");
  first.run(world);
  first.run(other);
  counting("a").run(world);
  counting("b").run(world);
  first.run(world);
  world.forget_system("a/count").value();
  first.run(world);
  CHECK(seen == Numbers{7, 7, 14, 7, 21, 7});
}

TEST_CASE("systems see the tick and the time step") {
  World world;
  CHECK(code_of(world.set_time_step(GENERATE(0.0F, -1.0F, INFINITY, NAN))) == ErrorCode::invalid_argument);
  world.set_time_step(0.25F).value();
  float clock = 0;
  Schedule schedule;
  schedule.add("clock", [&](tock::Time time) { clock = static_cast<float>(time.tick) * time.step; });
  for (int tick = 0; tick < 4; ++tick) schedule.run(world);
  CHECK(clock == 0.75F);
}

TEST_CASE("a missing resource is an error that names the system") {
  World world;
  Schedule schedule;
  schedule.add("other", [] {});
  tock::ScheduleEntry needy = schedule.add("needy", [](tock::Resource<Coins> coins) { ++coins->value; });
  const bool found_late = GENERATE(false, true);
  if (found_late) schedule.barrier("wall").before("needy");
  const tock::TickReport report = schedule.run(world);
  REQUIRE(codes_of(report) == Codes{ErrorCode::missing_resource});
  CHECK((report.rejected()[0].system == "needy" && report.rejected()[0].component == "Coins"));
  CHECK(report.ran() == found_late);

  needy.run_if([](tock::Structure seen) { return seen.has_resource<Coins>(); });
  schedule.add("give", [](Commands& commands) { commands.insert_resource(Coins{}); });
  for (int tick = 0; tick < 2; ++tick) CHECK(schedule.run(world).rejected().empty());
}

TEST_CASE("a whole system loops in parallel, with commands and scratch") {
  const auto [cells, burns, checksum] = same_on_any_threads([](Executor& threads) {
    World world;
    spawn_armored(world, 10);
    Numbers merged;
    Schedule schedule;
    schedule.add("grid", [&](tock::Query<const Armor> all, tock::Parallel parallel,
                             tock::Local<std::vector<Numbers>> lanes, Commands& commands) {
      commands.spawn(Burn{-1});
      parallel.grain(3).each(all, *lanes, [](Armor armor, tock::Scratch<Numbers> own, Commands& recorded) {
        own->push_back(armor.value);
        if (armor.value % 4 == 0) recorded.spawn(Burn{armor.value});
      });
      commands.spawn(Burn{-2});
      parallel.grain(2).each(all, [](Armor armor, Commands& recorded) {
        if (armor.value % 8 == 0) recorded.spawn(Burn{armor.value});
      });
      for (const Numbers& lane : *lanes) merged.insert(merged.end(), lane.begin(), lane.end());
    });
    CHECK(schedule.run(world, threads).rejected().empty());
    return std::tuple{merged, values_of<Burn>(world), world.checksum().value()};
  });
  CHECK(cells == Numbers{0, 1, 2, 3, 4, 5, 6, 7, 8, 9});
  CHECK(burns == Numbers{-1, 0, 4, 8, -2, 0, 8});
}

TEST_CASE("the lanes of a parallel loop overlap") {
  World world;
  spawn_armored(world, 3);
  Meeting meeting{3};
  Schedule schedule;
  schedule.add("loop", [&](tock::Query<Armor> all, tock::Parallel parallel) {
    parallel.grain(1).each(all, [&](Armor&) { meeting.attend(); });
  });
  Executor threads{3};
  schedule.run(world, threads);
  CHECK(meeting.took_place());
}

}  // namespace test

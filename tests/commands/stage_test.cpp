#include "support/job_systems.hpp"

#include <atomic>
#include <cmath>
#include <set>
#include <thread>

namespace test {
namespace {

/// Adds systems that note their names. They all write one resource, so they run in order.
struct Notes {
  Notes() { world.insert_resource(Name{}).value(); }

  tock::ScheduleEntry add(const std::string& name) {
    return schedule.add(name, [name](tock::Resource<Name> notes) { notes->text += name; });
  }

  std::string tick() {
    CHECK(schedule.run(world, threads).rejected().empty());
    return std::exchange(world.edit_resource<Name>()->text, "");
  }

  Executor threads = eager(Executor{GENERATE(1, 2, 8)});
  World world;
  Schedule schedule;
};

}  // namespace

TEST_CASE_METHOD(Notes, "sets order their members, and nest") {
  schedule.set("late").after("early");
  schedule.set("early");
  schedule.set("inner").in_set("early");
  schedule.set("empty").after("d").before("inner");
  add("a").in_set("late");
  add("b").in_set("inner");
  add("c").in_set("early").before("inner");
  add("d");
  const std::string order = tick();
  CHECK(order.ends_with("ba"));
  CHECK(order.size() == 4);

  add("e").in_set("early").after("late");
  const tock::Error error = schedule.order().error();
  CHECK((error.code == ErrorCode::invalid_schedule && contains(error.message(), "\"e\"") &&
         contains(error.message(), "\"late\"")));
}

TEST_CASE_METHOD(Notes, "a set's condition is asked once, and a system's just before its turn") {
  const auto nothing_noted = [](tock::Resource<const Name> notes) { return notes->text.empty(); };
  schedule.set("even").run_if(tock::every(2)).run_if(nothing_noted);
  add("a").in_set("even");
  add("b").in_set("even").run_if(tock::every(4));
  add("c").run_if(nothing_noted);
  CHECK(tick() == "ab");
  CHECK(tick() == "c");
  CHECK(tick() == "a");
}

TEST_CASE_METHOD(Notes, "start-up systems run once in each world, and the others see their commands") {
  schedule.each("each", [](Armor& armor) { ++armor.value; });
  add("a");
  add("s").at_startup();
  schedule.add("spawn", [](Commands& commands) { commands.spawn(Armor{}); }).at_startup();
  CHECK(tick() == "sa");
  add("t").at_startup();
  CHECK(tick() == "ta");
  CHECK(tick() == "a");
  CHECK(values_of<Armor>(world) == Numbers{3});
  world = World{};
  world.insert_resource(Name{}).value();
  CHECK(tick() == "sta");
}

TEST_CASE("systems after a barrier or an exclusive system see the commands before it, and the transforms") {
  const auto [seen, checksum] = same_on_any_threads([](Executor& threads) {
    World world;
    tock::use_transforms(world).value();
    spawn_armored(world, 20);
    Numbers counts;
    const auto count = [&](tock::Query<const tock::GlobalTransform> places) {
      float sum = 0;
      places.each([&](const tock::GlobalTransform& place) { sum += place.translation().x; });
      counts.push_back(static_cast<int>(sum));
    };
    const auto hatch = [](Armor, Commands& commands) { commands.spawn(tock::Transform{{1}}); };
    Schedule schedule;
    schedule.each("hatch", hatch).grain(3);
    schedule.add("before", count);
    schedule.barrier("wall");
    schedule.add("after", count);
    schedule.each("hatch again", hatch).grain(3);
    schedule.exclusive("own", [&](World& own) {
      counts.push_back(static_cast<int>(own.size()));
      own.spawn(tock::Transform{{100}}).value();
    });
    schedule.add("last", count);
    CHECK(schedule.run(world, threads).commands().spawn == 40);
    CHECK(world.tick() == 1);
    return std::pair{counts, world.checksum().value()};
  });
  CHECK(seen == Numbers{0, 20, 60, 140});
}

TEST_CASE("pinned and exclusive systems run on the calling thread") {
  World world;
  spawn_armored(world, 64);
  std::set<std::thread::id> used;
  Schedule schedule;
  schedule.each("shared", [](Armor) {}).grain(1);
  schedule.each("pinned", [&](Armor) { used.insert(std::this_thread::get_id()); }).grain(1).on_calling_thread();
  schedule.exclusive("exclusive", [&](World&) { used.insert(std::this_thread::get_id()); });
  Executor threads = unruly(Executor{8}, false);
  for (int tick = 0; tick < 5; ++tick) schedule.run(world, threads);
  CHECK(used == std::set{std::this_thread::get_id()});
}

TEST_CASE("systems that conflict never overlap") {
  World world;
  spawn_armored(world, 16);
  world.insert_resource(Armor{}).value();
  std::atomic<int> readers{0};
  std::atomic<int> writers{0};
  std::atomic<bool> met{false};
  const auto stay = [&](std::atomic<int>& own, const std::atomic<int>& other) {
    ++own;
    std::this_thread::yield();
    if (other != 0) met = true;
    --own;
  };
  Schedule schedule;
  for (const std::string round : {"1", "2", "3"}) {
    schedule.each("write " + round, [&](Armor&) { stay(writers, readers); }).grain(1);
    schedule.each("read " + round, [&](Armor) { stay(readers, writers); }).grain(1);
    schedule.add("look " + round, [&](tock::Lookup<const Armor>) { stay(readers, writers); });
  }
  Executor threads = unruly(Executor{8}, true);
  for (int tick = 0; tick < 20; ++tick) schedule.run(world, threads);
  CHECK_FALSE(met);
}

TEST_CASE("a schedule that does not count as a tick, and only reads, changes nothing") {
  const auto play = [](int frames) {
    World world;
    Schedule game;
    game.add("spawn", [](tock::EventReader<Burn> in, tock::EventWriter<Burn> out, Commands& commands) {
      commands.spawn(Armor{static_cast<int>(in.size())});
      out.send({});
    });
    Schedule draw{{.name = "draw", .counts_as_tick = false}};
    int drawn = 0;
    draw.add("spawn", [&](tock::Query<tock::Added<Armor>> fresh, tock::EventReader<Burn> in) {
      drawn += static_cast<int>(fresh.count() + in.size());
    });
    for (int tick = 0; tick < 5; ++tick) {
      game.run(world);
      for (int frame = 0; frame < frames; ++frame) draw.run(world);
    }
    CHECK(drawn == (frames != 0 ? 10 : 0));
    return world.checksum().value();
  };
  CHECK(play(3) == play(0));
}

TEST_CASE("an exclusive system runs another schedule as a part of its tick") {
  World world;
  Schedule physics{{.name = "physics"}};
  physics.add("step", [](tock::Time time, Commands& commands) { commands.spawn(Armor{static_cast<int>(time.tick)}); });
  Schedule game;
  game.exclusive("substeps", [&](World& own) {
    for (int step = 0; step < 2; ++step) CHECK(physics.run(own).commands().spawn == 1);
    CHECK(codes_of(game.run(own)) == Codes{ErrorCode::invalid_schedule});
  });
  game.run(world);
  game.run(world);
  CHECK(values_of<Armor>(world) == Numbers{0, 0, 1, 1});
}

TEST_CASE("a fixed step runs the ticks that are due, up to its cap") {
  World world;
  world.set_time_step(0.25F).value();
  Schedule schedule;
  Executor threads{1};
  tock::FixedStep step{3};
  const auto ticks_after = [&](double seconds) { return step.advance(seconds, schedule, world, threads).size(); };
  CHECK(ticks_after(0.125) == 0);
  CHECK(ticks_after(0.4375) == 2);
  CHECK(step.fraction() == 0.25);
  CHECK(ticks_after(10) == 3);
  CHECK((step.dropped_seconds() == 9.25 && step.fraction() == 0.25));
  CHECK(ticks_after(-1) + ticks_after(NAN) + ticks_after(INFINITY) == 0);
  CHECK(world.tick() == 5);
}

TEST_CASE("work below the executor's threshold stays on the calling thread") {
  class CountingJobs final : public tock::JobSystem {
   public:
    explicit CountingJobs(int& runs) : runs_{&runs} {}
    [[nodiscard]] std::size_t thread_count() const noexcept override { return 4; }
    void run(std::size_t count, const Job& job) override {
      ++*runs_;
      for (std::size_t index = 0; index < count; ++index) job(index, 0);
    }

   private:
    int* runs_;
  };
  int runs = 0;
  Executor threads{std::make_unique<CountingJobs>(runs)};
  const double threshold = GENERATE(0.0, 1e9);
  threads.set_inline_seconds(threshold);
  World world;
  Schedule schedule;
  schedule.add("a", [] {});
  schedule.add("b", [] {});
  for (int tick = 0; tick < 10; ++tick) schedule.run(world, threads);
  // The first tick finds out how much work there is.
  CHECK(runs == (threshold == 0 ? 10 : 1));
}

}  // namespace test

#include "support/common.hpp"

#include <limits>
#include <memory>

namespace test {
namespace {

using tock::check_determinism;
using tock::DeterminismReport;

struct Guarded {
  tock::Sentinel sentinel;
};
TOCK_COMPONENT(Guarded, sentinel);

TEST_CASE("the determinism check finds state that outlasts a run") {
  int calls = 0;
  Entities units;
  const auto set_up = [&](World& world, Schedule& schedule) {
    units = spawn_armored(world, 3);
    schedule.each("burn", [](Burn& burn) { ++burn.value; });
    schedule.each("leak", [&](Armor& armor) { armor.value += ++calls > 16 ? 1 : 0; });
  };
  const DeterminismReport report = check_determinism(set_up, {.ticks = 5}).value();
  REQUIRE_FALSE(report.all_agree());
  CHECK(report.message() == "in a second run on one thread, tick 1: a value differs, entity " + to_string(units[1]) +
                                ", Armor.value: expected 1, found 2; from leak");
}

TEST_CASE("the determinism check finds state that a rollback misses") {
  const auto set_up = [](World& /*world*/, Schedule& schedule) {
    schedule.add("count", [count = 0](Commands& commands) mutable { commands.spawn(Coins{++count}); });
  };
  const DeterminismReport report = check_determinism(set_up).value();
  CHECK(report.run == "with rollback on every tick");
  CHECK(report.difference.value().tick == 1);
  CHECK(report.difference->systems == Lines{"count"});
  CHECK(report.difference->component == "Coins");
  CHECK(report.difference->field == "value");
}

TEST_CASE("the determinism check finds a result that depends on the order of lanes") {
  int place = 0;
  const auto set_up = [&](World& world, Schedule& schedule) {
    spawn_armored(world, 40);
    schedule.each("queue up", [&](Armor& armor) { armor.value = place++; }).grain(4);
  };
  const DeterminismReport report = check_determinism(set_up, [&](World& /*world*/) { place = 0; }).value();
  CHECK(report.run == "with shuffled lanes on one thread");
  CHECK(report.difference.value().systems == Lines{"queue up"});
}

TEST_CASE("the determinism check finds commands that differ and leave no trace") {
  int runs = 0;
  const auto set_up = [&](World& world, Schedule& schedule) {
    const Entity unit = world.spawn().value();
    schedule.add("flicker", [unit, value = ++runs](Commands& commands) {
      commands.insert(unit, Stun{value});
      commands.remove<Stun>(unit);
    });
  };
  CHECK(check_determinism(set_up)->difference.value().what == "a command differs");
}

TEST_CASE("the determinism check makes every run that it promises") {
  int runs = 0;
  int ticks = 0;
  const auto set_up = [&](World& world, Schedule& schedule) {
    ++runs;
    CHECK(world.seed() == 9);
    world.on_restore([](World& restored) { restored.set_time_step(restored.time_step()).value(); }).value();
    schedule.add("spawn", [](Commands& commands) { commands.spawn(Guarded{}); });
  };
  const auto report = check_determinism(set_up, [&](World& /*world*/) { ++ticks; }, {3, {2, 3}, {.seed = 9}});
  CHECK(report->message() == "all runs agree. Declare before loading: Guarded");
  CHECK(runs == 8);
  CHECK(ticks == 3 * 9);
}

TEST_CASE("the determinism check says what it cannot check") {
  struct Undescribed {
    int value = 0;
  };
  const auto nothing = [](World& /*world*/, Schedule& /*schedule*/) {};
  CHECK(code_of(check_determinism(nothing, {.ticks = 0})) == ErrorCode::invalid_argument);
  CHECK(code_of(check_determinism(nothing, {.threads = {0}})) == ErrorCode::invalid_argument);
  CHECK(code_of(check_determinism([](World& world, Schedule& /*schedule*/) { world.spawn(Undescribed{}).value(); })) ==
        ErrorCode::undescribed_component);
  CHECK(code_of(check_determinism([](World& /*world*/, Schedule& schedule) {
          schedule.add("needy", [](tock::Resource<Coins> /*coins*/) {});
        })) == ErrorCode::missing_resource);
  std::unique_ptr<Guarded> kept;
  CHECK(code_of(check_determinism([&](World& /*world*/, Schedule& /*schedule*/) {
          kept = std::make_unique<Guarded>();
        })) == ErrorCode::broken_invariant);
}

TEST_CASE("the determinism check tells of a system that never ran, and of types that a load would not know") {
  const auto set_up = [](World& world, Schedule& schedule) {
    world.declare<Marker>().value();
    schedule.add("loot", [](Commands& commands) { commands.spawn(Name{"ring"}, Marker{}, Burn{}); });
    schedule.barrier("settle");
    schedule.add("score", [](tock::Resource<Coins> coins) { ++coins->value; });
  };
  const DeterminismReport report = check_determinism(set_up, {.ticks = 4}).value();
  CHECK(report.all_agree());
  CHECK(report.message() ==
        "all runs agree. Rejections: 4, first missing_resource: the world lacks the resource (resource Coins, system "
        "\"score\"). Declare before loading: Burn, Name");
}

struct Partial {
  Partial() = default;
  explicit Partial(float given) : x{given} {}
  float x = 0;
  float forgotten = 0;
};
TOCK_COMPONENT(Partial, x);

struct Padded {
  Padded() = default;
  explicit Padded(char given) : letter{given} {}
  char letter = 0;
  double weight = 0;
  char last = 0;
};
TOCK_COMPONENT(Padded, letter, weight, last);

struct Secretive {
  Secretive() = default;
  explicit Secretive(std::string given) : text{std::move(given)} {}
  std::string text;
  int secret = 0;
};
TOCK_COMPONENT(Secretive, text);

struct Track {
  std::vector<Partial> points;
  Padded padded;
};
TOCK_COMPONENT(Track, points, padded);

TEST_CASE("the determinism check notes NaNs, and field lists that leave out more than padding") {
  const auto set_up = [](World& world, Schedule& schedule) {
    world.spawn(Track{{Partial{}, Partial{}}, {}}).value();
    world.insert_resource(Secretive{}).value();
    schedule.each("spoil", [](Track& track, tock::Time time) {
      track.points[1].x = time.tick == 1 ? std::numeric_limits<float>::quiet_NaN() : 0;
    });
  };
  const DeterminismReport report = check_determinism(set_up, {.ticks = 3, .threads = {}}).value();
  CHECK(report.all_agree());
  CHECK(report.notes == Lines{"Track.points[].x holds a NaN, whose bits differ between platforms",
                              "the field list of Partial leaves out bytes, which no checksum or file will have",
                              "the field list of Secretive leaves out bytes, which no checksum or file will have"});
  CHECK(contains(report.message(), "all runs agree. Note: Track.points[].x holds a NaN"));
}

}  // namespace
}  // namespace test

#include "support/job_systems.hpp"

#include <numeric>
#include <stdexcept>

namespace test {
namespace {

using tock::EventReader;
using tock::EventWriter;

auto reader_into(Numbers& seen) {
  return [&seen](EventReader<Burn> events) {
    for (const Burn& event : events) seen.push_back(event.value);
  };
}

void send_tick(tock::Time time, EventWriter<Burn> events) { events.send({static_cast<int>(time.tick)}); }

}  // namespace

TEST_CASE("events from parallel systems are read in order of system and row") {
  const Numbers seen = same_on_any_threads([](Executor& threads) {
    World world;
    spawn_armored(world, 100);
    Numbers read;
    Schedule schedule;
    schedule.each("low", [](Armor armor, EventWriter<Burn> events) { events.send({armor.value}); }).grain(7);
    schedule.each("high", [](Armor armor, EventWriter<Burn> events) { events.send({100 + armor.value}); }).grain(9);
    schedule.add("read", reader_into(read));
    schedule.run(world, threads);
    return read;
  });
  Numbers expected(200);
  std::iota(expected.begin(), expected.end(), 0);
  CHECK(seen == expected);
}

TEST_CASE("each reader sees each event once, however late it runs") {
  World world;
  Numbers early;
  Numbers late;
  Numbers rare;
  Schedule schedule;
  schedule.add("early", reader_into(early));
  schedule.add("send", &send_tick);
  schedule.add("late", reader_into(late));
  schedule.add("rare", reader_into(rare)).run_if(tock::every(4));
  world.send(Burn{-1}).value();
  for (int tick = 0; tick < 6; ++tick) schedule.run(world);
  CHECK(early == Numbers{-1, 0, 1, 2, 3, 4});
  CHECK(late == Numbers{-1, 0, 1, 2, 3, 4, 5});
  CHECK(rare == Numbers{-1, 0, 1, 2, 3, 4});
  const tock::Events<Burn> recent = world.events<Burn>();
  CHECK((recent.size() == 1 && recent[0].value == 5 && !recent.target(0)));
}

TEST_CASE("events are dropped once nobody is left to read them") {
  World world;
  Numbers seen;
  Schedule reading;
  reading.add("read", reader_into(seen));
  reading.run(world);
  world.forget_system("read").value();
  Schedule sending;
  sending.add("send", &send_tick);
  for (int tick = 0; tick < 1000; ++tick) sending.run(world);
  CHECK(world.memory().events < 200);
  reading.run(world);
  CHECK(seen == Numbers{1000});
}

TEST_CASE("a hundred attackers damage one target, and no hit is lost") {
  const Lines logs = same_on_any_threads([](Executor& threads) {
    World world;
    const Entities targets = world.spawn_many(4, [](std::size_t) { return Name{}; }).value();
    world.despawn(targets[3]).value();
    spawn_armored(world, 100);
    Schedule schedule;
    const auto attack = [&](Armor armor, EventWriter<Name> hits) {
      hits.send_to(targets[0], {std::string(20, static_cast<char>(' ' + armor.value))});
      if (armor.value % 50 == 1) hits.send_to(targets[1], {std::to_string(armor.value)});
      hits.send_to(targets[3], {"for the dead"});
    };
    schedule.each("attack", attack).grain(3);
    const auto suffer = [](Name& log, tock::Inbox<Name> hits) {
      log.text += std::to_string(hits.size()) + ':';
      for (const Name& hit : hits) log.text += hit.text.front();
    };
    schedule.each("suffer", suffer).grain(1);
    schedule.run(world, threads);
    Lines texts;
    world.each([&](const Name& log) { texts.push_back(log.text); });
    return texts;
  });
  std::string all(100, ' ');
  std::iota(all.begin(), all.end(), ' ');
  CHECK(logs == Lines{"100:" + all, "2:15", ""});
}

TEST_CASE("hooks and commands send events, and a system does not through the world") {
  World world;
  world.on<Marker>(Hook::add, [](World& own) { own.send(Burn{2}).value(); }).value();
  Numbers seen;
  Codes codes;
  Schedule schedule;
  schedule.add("read", reader_into(seen));
  schedule
      .add("send",
           [&](Commands& commands) {
             commands.send(Burn{1});
             commands.spawn(Marker{});
             codes.push_back(world.send(Burn{}).error().code);
           })
      .at_startup();
  schedule.run(world);
  CHECK(seen == Numbers{1, 2});
  CHECK(codes == Codes{ErrorCode::world_locked});
}

TEST_CASE("a system that throws has neither sent nor read") {
  World world;
  Numbers seen;
  Schedule schedule;
  schedule.add("send", &send_tick);
  schedule.add("relay", [](EventReader<Burn> in, EventWriter<Coins> out, tock::Time time) {
    for (const Burn& event : in) out.send({event.value});
    if (time.tick == 0) throw std::runtime_error{"failed"};
  });
  CHECK_THROWS(schedule.run(world));
  schedule.run(world);
  for (const Coins& event : world.events<Coins>()) seen.push_back(event.value);
  CHECK(seen == Numbers{0, 1});
}

}  // namespace test

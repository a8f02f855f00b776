#include "support/job_systems.hpp"

#include <stdexcept>

namespace test {

TEST_CASE("of all the units that pick up one item, exactly one is paid") {
  const Numbers paid = same_on_any_threads([](Executor& threads) {
    World world;
    spawn_armored(world, 50);
    const Entity item = world.spawn(Marker{}).value();
    Schedule schedule;
    const auto pick_up = [item](Entity self, Armor armor, Commands& commands) {
      if (armor.value < 20) return;
      commands.only_if({tock::alive(item), tock::lacks<Coins>(self)}, [&] {
        commands.despawn(item);
        commands.insert(self, Coins{armor.value});
      });
    };
    schedule.each("pick up", pick_up).grain(4);
    const tock::TickReport report = schedule.run(world, threads);
    CHECK((report.rejected().empty() && report.skipped() == 58 && report.commands().despawn == 1));
    return values_of<Coins>(world);
  });
  CHECK(paid == Numbers{20});
}

TEST_CASE("a group's conditions are asked once, when apply reaches it, and groups nest") {
  World world;
  const Entity entity = world.spawn().value();
  CommandBuffer buffer{world};
  const auto note_if = [&](tock::Condition condition, int number) {
    buffer.only_if({condition}, [&] { buffer.spawn(Burn{number}, Name{std::string(40, 'x')}); });
  };
  note_if(tock::has<Stun>(entity), 1);
  buffer.insert(entity, Stun{});
  buffer.only_if({tock::has<Stun>(entity)}, [&] {
    buffer.remove<Stun>(entity);
    note_if(tock::has<Stun>(entity), 2);
    note_if(tock::lacks<Stun>(entity), 3);
    buffer.spawn(Burn{4}, Name{});
  });
  buffer.only_if({tock::has<tock::Children>(entity)}, [&] { note_if(tock::alive(entity), 5); });
  buffer.only_if({tock::alive(Entity{})}, [] {});
  note_if(tock::lacks<Stun>(Entity{}), 6);
  note_if(tock::alive(buffer.spawn()), 7);
  CHECK(buffer.size() == 10);
  CHECK(buffer.apply(world).skipped() == 4);
  CHECK(values_of<Burn>(world) == Numbers{3, 4, 7});
}

TEST_CASE("hooks record groups too") {
  World world;
  const Entity prize = world.spawn().value();
  const auto claim = [prize](Entity self, Commands& commands) {
    commands.only_if({tock::alive(prize)}, [&] {
      commands.despawn(prize);
      commands.insert(self, Coins{});
    });
  };
  world.on<Armor>(Hook::add, claim).value();
  const Entities all = spawn_armored(world, 3);
  CHECK((world.has<Coins>(all[0]) && values_of<Coins>(world).size() == 1));
}

TEST_CASE("insert_if_absent writes only what is missing, and runs only those hooks") {
  World world;
  const Entity parent = world.spawn().value();
  const Entity entity = world.spawn(Name{"e"}, Armor{1}, ChildOf{parent}).value();
  Lines lines;
  trace<Armor, Burn, Name>(world, lines);
  CommandBuffer buffer{world};
  buffer.insert_if_absent(entity, Armor{2}, Burn{3}, Name{std::string(40, 'x')}, ChildOf{Entity{}});
  buffer.insert_if_absent(entity, Burn{4});
  buffer.insert_if_absent(Entity{}, Burn{5});
  CHECK(codes_of(buffer.apply(world)) == Codes{ErrorCode::stale_entity});
  CHECK(lines == Lines{"add Burn e", "insert Burn e"});
  CHECK((values_of<Armor>(world) == Numbers{1} && values_of<Burn>(world) == Numbers{3}));
  CHECK(tock::parent(world, entity) == parent);
}

TEST_CASE("a bulk spawn is the same as single spawns") {
  constexpr int count = 700;
  const bool recorded = GENERATE(false, true);
  const auto play = [recorded](bool in_bulk) {
    World world;
    world.require<Armor, Coins>().value();
    const Entity parent = world.spawn().value();
    const auto fill = [&](auto& to) {
      const auto make = [=](std::size_t index) {
        return std::tuple{Armor{static_cast<int>(index)}, ChildOf{parent}, Gold{}};
      };
      if (in_bulk) return static_cast<void>(to.spawn_many(count, make, Bank::token()));
      for (int index = 0; index < count; ++index)
        static_cast<void>(to.spawn(Armor{index}, ChildOf{parent}, Gold{}, Bank::token()));
    };
    CommandBuffer buffer{world};
    recorded ? fill(buffer) : fill(world);
    buffer.apply(world);
    CHECK(world.size() == 1 + count);
    return world.checksum().value();
  };
  CHECK(play(true) == play(false));
}

TEST_CASE("a direct bulk spawn into spare rows and scattered slots equals single spawns") {
  const auto play = [](bool in_bulk) {
    World world;
    const auto make = [](std::size_t index) {
      return std::tuple{Coins{static_cast<int>(index)}, Marker{}, Armor{-static_cast<int>(index)}};
    };
    const Entities old = world.spawn_many(3000, make).value();
    Random random{world, "gaps"};
    for (const Entity entity : old) {
      if (random.below(3) != 0) world.despawn(entity).value();
    }
    Schedule{}.run(world);
    if (in_bulk) world.spawn_many(5000, make).value();
    for (std::size_t index = 0; !in_bulk && index < 5000; ++index)
      std::apply([&](auto... components) { world.spawn(components...).value(); }, make(index));
    world.check_invariants().value();
    return world.strict_hash().value();
  };
  CHECK(play(true) == play(false));
}

TEST_CASE("a direct bulk spawn may copy a value of the table that it fills, and throw half way") {
  World world;
  const Armor& original = world.get<Armor>(world.spawn(Armor{7}).value()).value();
  const Entities copies = world.spawn_many(200, [&](std::size_t /*index*/) { return original; }).value();
  for (const Entity copy : copies) world.despawn(copy).value();
  const auto throw_at_5 = [](std::size_t index) { return index != 5 ? Armor{1} : throw std::range_error{"5"}; };
  CHECK_THROWS_AS(world.spawn_many(9, throw_at_5), std::range_error);
  CHECK(world.size() == 1);
  CHECK(world.check_invariants().has_value());
}

TEST_CASE("a direct bulk spawn stops at a rejection or a throw, and leaks nothing") {
  World world;
  const Entity parent = world.spawn().value();
  const auto orphan_at_300 = [=](std::size_t index, Entity self) {
    return std::tuple{Name{to_string(self) + std::string(40, 'x')}, ChildOf{index != 300 ? parent : Entity{}}};
  };
  CHECK(code_of(world.spawn_many(600, orphan_at_300)) == ErrorCode::dead_target);
  CHECK(world.size() == 301);
  world.each([](Entity self, const Name& name) { REQUIRE(name.text.starts_with(to_string(self))); });
  const auto throw_at_5 = [](std::size_t index) {
    return index != 5 ? Name{std::string(40, 'x')} : throw std::range_error{"5"};
  };
  CHECK_THROWS_AS(world.spawn_many(9, throw_at_5), std::range_error);
  CHECK(code_of(world.spawn_many(~std::size_t{0}, throw_at_5)) == ErrorCode::limit_exceeded);
  CHECK(world.spawn().has_value());
}

}  // namespace test

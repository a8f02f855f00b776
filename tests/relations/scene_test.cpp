#include "replay/specimen.hpp"
#include "support/brain.hpp"

namespace test {
namespace {

using tock::Bindings;
using tock::Scene;
using tock::SceneInstance;
using tock::spawn_scene;

/// A ship whose children are not in the order of their ids, with references in all directions.
struct Shipyard {
  Shipyard() {
    world.insert(second, ChildOf{ship}, Likes{first, 1}, Married{first}).value();
    world.insert(first, ChildOf{ship}, brain_about(second), Married{second}, Likes{player, 2}).value();
    world.insert(ship, Likes{first, 3}, Attack{player}, specimen::Socket{7}).value();
    scene = tock::capture_subtree(world, ship).value();
  }

  World world;
  Entity player = world.spawn().value();
  Entity ship = world.spawn(tock::Name{"ship"}, Armor{5}).value();
  Entity first = world.spawn(tock::Name{"gun"}, Stun{2}).value();
  Entity second = world.spawn().value();
  Scene scene;
};

TEST_CASE("a scene is spawned into another world with its own ids, and its orders") {
  const Shipyard yard;
  const Scene& scene = yard.scene;
  CHECK(scene.index_of(yard.second) == 1);
  CHECK(scene.index_of("ship/gun") == 2);
  CHECK_FALSE(scene.index_of("gun"));
  CHECK_FALSE(scene.index_of(yard.player));
  CHECK(Lines{scene.outside().begin(), scene.outside().end()} == Lines{to_string(yard.player)});

  World world;
  // The first has the id that the player had.
  const Entities others = spawn_armored(world, 2);
  const bool binds = GENERATE(false, true);
  const Entity player = binds ? others[1] : Entity{};
  const SceneInstance ship = spawn_scene(world, scene, binds ? Bindings{{yard.player, player}} : Bindings{}).value();
  world.check_invariants().value();
  CHECK(listed(tock::children(world, ship.root())) == Entities{ship[1], ship[2]});
  CHECK(listed(tock::sources<Likes>(world, ship[2])) == Entities{ship[1], ship[0]});
  CHECK(tock::target<Married>(world, ship[1]) == ship[2]);
  CHECK(*world.find<Brain>(ship[2]) == brain_about(ship[1]));
  CHECK(world.find<Stun>(ship[2])->value == 2);
  CHECK(world.find<Attack>(ship[0])->target == player);
  CHECK(tock::target<Likes>(world, ship[2]) == player);
  CHECK(world.find<specimen::Socket>(ship[0])->handle == 0);
  CHECK_FALSE(ship[3]);

  CHECK(tock::parse_scene(world, tock::to_json(scene).value()).value().hash() == scene.hash());
  CHECK(Shipyard{}.scene.hash() == scene.hash());
  CHECK(tock::capture_subtree(world, ship.root()).value().hash() != scene.hash());
}

TEST_CASE("components that are given go on each root, in place of its own") {
  World world;
  const Entity old_parent = world.spawn().value();
  const Entity one = world.spawn(Armor{1}, Name{std::string(40, 'a')}, ChildOf{old_parent}, Marker{}).value();
  world.spawn(Armor{2}, ChildOf{one}, Marker{}).value();
  world.spawn(Burn{}, ChildOf{one}).value();
  world.spawn(Marker{}).value();
  const Scene scene = tock::capture_matching<tock::With<Marker>>(world).value();
  REQUIRE(scene.size() == 3);

  const Entity level = world.spawn().value();
  const SceneInstance made = spawn_scene(world, scene, Name{std::string(50, 'b')}, ChildOf{level}, Armor{9}).value();
  CHECK(listed(tock::children(world, level)) == Entities{made[0], made[2]});
  CHECK(world.find<Name>(made[0])->text.size() == 50);
  CHECK(world.find<Armor>(made[2])->value == 9);
  CHECK(world.find<Armor>(made[1])->value == 2);
  CHECK_FALSE(tock::parent(world, spawn_scene(world, scene)->root()));
  CHECK(spawn_scene(world, Scene{}, Armor{})->entities().empty());
}

TEST_CASE("an edge whose end is not bound is left out, with what hangs on it") {
  World world;
  const Entity outside = world.spawn().value();
  const Entity start = world.spawn(tock::Prefab{}).value();
  tock::link(world, start, outside, Coins{1}).value();
  const Entity edge = tock::find_edge<Coins>(world, start, outside);
  world.insert(start, Likes{edge}, Attack{world.spawn(ChildOf{edge}).value()}).value();
  const Scene scene = tock::capture_subtree(world, start).value();

  const SceneInstance bound = spawn_scene(world, scene, Bindings{{outside, outside}}).value();
  CHECK(tock::find_edge<Coins>(world, bound.root(), outside) == bound[1]);
  CHECK_FALSE(world.has<tock::Prefab>(bound.root()));
  const std::size_t before = world.size();
  const SceneInstance alone = spawn_scene(world, scene).value();
  CHECK(listed(alone.entities()) == Entities{alone.root(), {}, {}});
  CHECK(tock::to_json(world, alone.root()).value() == R"({"Attack": {"target": null}})");
  CHECK(world.size() == before + 1);
  world.check_invariants().value();
}

TEST_CASE("a scene is rejected whole") {
  Shipyard yard;
  World& world = yard.world;
  const Entity dead = world.spawn().value();
  world.despawn(dead).value();
  world.insert(yard.second, Gold{1}, Bank::token()).value();
  const Scene guarded = tock::capture_subtree(world, yard.ship).value();
  const Scene plain =
      tock::parse_scene(world, R"({"format": 1, "entities": [{"id": "a", "components": {"Armor": {}}}]})").value();
  const std::size_t before = world.size();
  CHECK(code_of(spawn_scene(world, guarded)) == ErrorCode::forbidden);
  CHECK(code_of(spawn_scene(world, yard.scene, Bindings{{"nobody", yard.player}})) == ErrorCode::invalid_argument);
  CHECK(code_of(spawn_scene(world, yard.scene, Bindings{{yard.player, dead}})) == ErrorCode::dead_target);
  CHECK(code_of(spawn_scene(world, plain, ChildOf{dead})) == ErrorCode::dead_target);
  world.each([&](const Attack& /*attack*/) { CHECK(code_of(spawn_scene(world, plain)) == ErrorCode::world_locked); })
      .value();
  CHECK(world.size() == before);
  CHECK(spawn_scene(world, guarded, Bank::token()));
  CHECK(code_of(tock::capture_subtree(world, dead)) == ErrorCode::stale_entity);
  struct Bare {
    Entity hidden;
  };
  CHECK(code_of(tock::capture_subtree(world, world.spawn(Bare{}).value())) == ErrorCode::undescribed_component);
}

TEST_CASE("a scene that is rejected halfway leaves nothing, and its hooks stay balanced") {
  World world;
  const tock::ComponentType& leads =
      tock::define_relation(world, {"Leads"}, {.mirror = "Led", .acyclic = true}).value();
  world.declare<Armor>().value();
  const Scene scene = tock::parse_scene(world, R"({"format": 1, "entities": [
    {"id": "a", "components": {"Leads": ["b"], "Armor": {}}}, {"id": "b", "components": {"Leads": ["a"]}}]})")
                          .value();
  int balance = 0;
  world.on<Armor>(Hook::add, [&] { balance += 3; }).value();
  world.on<Armor>(Hook::remove, [&] { balance -= 2; }).value();
  const tock::Error error = spawn_scene(world, scene).error();
  CHECK(error.code == ErrorCode::cycle);
  CHECK(error.component == leads.name);
  CHECK(world.size() == 0);
  CHECK(balance == 1);
}

TEST_CASE("a scene keeps a run-time type alive, and finds it by name in another world") {
  const tock::ComponentSpec spec{"Spell", {{"word", tock::Kind::string}, {"on", tock::Kind::entity}}};
  Scene scene;
  {
    World world;
    world.define(spec).value();
    const Entity mage =
        world.spawn(tock::from_json(world, R"({"Spell": ["abracadabra and more", "0:0@1"]})").value()).value();
    scene = tock::capture_subtree(world, mage).value();
  }
  World world;
  world.spawn().value();
  CHECK(code_of(spawn_scene(world, scene)) == ErrorCode::wrong_world);
  world.define(spec).value();
  const Entity mage = spawn_scene(world, scene)->root();
  CHECK(tock::to_json(world, mage).value() ==
        R"({"Spell": {"word": "abracadabra and more", "on": ")" + to_string(mage) + "\"}}");
}

/// Ships spawn ships, whose hook sees them whole and gives each a crate.
struct Armada {
  explicit Armada(const Scene& scene) {
    world.declare<Armor, Likes, Married, Brain, Attack, Stun, Coins, ChildOf, specimen::Socket, tock::Name>().value();
    world
        .on<Armor>(Hook::add,
                   [](Entity self, Armor& armor, const World& seen, Commands& commands) {
                     armor.value =
                         static_cast<int>(tock::children(seen, self).size()) + (seen.has<Likes>(self) ? 10 : 0);
                     commands.spawn(Coins{}, ChildOf{self});
                   })
        .value();
    schedule
        .each("breed",
              [scene](Entity self, Attack& attack, Random& random, Commands& commands) {
                if (random.chance(0.5F))
                  attack.target = spawn_scene(commands, scene, Bindings{{scene.outside()[0], self}})[2];
              })
        .grain(1);
    schedule.declare(world).value();
  }

  World world;
  Schedule schedule;
};

TEST_CASE("scenes from parallel systems and from inputs are the same at any thread count, and in logs and rollbacks") {
  const Scene scene = Shipyard{}.scene;
  const Folder folder;
  const auto play = [&](std::size_t threads, bool inputs_only) {
    Armada game{scene};
    Executor executor{threads};
    tock::Recording recording =
        tock::Recording::to_file(game.world, folder / "log", {.inputs_only = inputs_only}).value();
    tock::OutsideBuffer outside = tock::OutsideBuffer::open(game.world, 1).value();
    spawn_scene(outside, scene);
    spawn_scene(outside, scene, Marker{});
    outside.submit().value();
    while (game.world.tick() < 7) {
      CHECK(game.schedule.run(game.world, executor).rejected().empty());
      const tock::Snapshot before = game.world.snapshot().value();
      game.schedule.run(game.world, executor);
      game.world.restore(before).value();
    }
    recording.finish().value();
    const Numbers armors = values_of<Armor>(game.world);
    CHECK(armors.size() > 8);
    CHECK(armors == Numbers(values_of<Coins>(game.world).size(), 12));
    game.world.each([&](const Attack& attack) { CHECK((!attack.target || game.world.alive(attack.target))); }).value();

    Armada again{scene};
    again.world.declare<Marker>().value();
    const tock::Comparison verified =
        tock::verify_log(again.world, folder / "log", [&](World& own) { again.schedule.run(own); }).value();
    CHECK(verified.all_agree());
    return hashes_of(game.world);
  };
  const Hashes first = play(1, true);
  CHECK(play(2, true) == first);
  CHECK(play(8, false) == first);

  World spectator;
  std::size_t whole = 0;
  spectator
      .on<Armor>(Hook::add,
                 [&](Entity self, const World& seen) { whole += tock::children(seen, self).size() == 2 ? 1U : 0U; })
      .value();
  spectator.declare<ChildOf>().value();
  tock::Playback log = tock::Playback::open(folder / "log").value();
  do {
    tock::define_types(spectator, log.types()).value();
    log.replay_into(spectator).value();
  } while (log.next().value());
  CHECK(whole >= values_of<Armor>(spectator).size());
  CHECK(spectator.checksum().value() == first.first);
}

TEST_CASE("names give paths, and show in errors") {
  Shipyard yard;
  World& world = yard.world;
  const Entity lamp = world.spawn(tock::Name{"lamp"}, ChildOf{yard.second}, tock::Disabled{}).value();
  CHECK(tock::find_path(world, "ship/gun") == yard.first);
  CHECK(tock::find_path(world, yard.ship, "gun") == yard.first);
  CHECK(tock::path_of(world, lamp) == "ship/" + to_string(yard.second) + "/lamp");
  const Entity slashed = world.spawn(tock::Name{"on/off"}, ChildOf{lamp}).value();
  for (const Entity entity : {lamp, slashed, yard.player, yard.ship})
    CHECK(tock::find_path(world, tock::path_of(world, entity)) == entity);
  for (const char* path : {"", "gun", "ship/", "ship/lamp", "shi"}) CHECK_FALSE(tock::find_path(world, path));

  CHECK(contains(world.get<Coins>(yard.ship).error().message(), R"(entity 0:1@1 "ship")"));
  CommandBuffer buffer{world};
  buffer.insert(yard.ship, ChildOf{yard.first});
  CHECK(contains(buffer.apply(world).rejected()[0].message(), R"("ship", component ChildOf, target 0:2@1 "gun")"));
  world.insert(yard.ship, tock::Name{"a\x1b[0m"}).value();
  CHECK_FALSE(contains(world.insert(yard.ship, ChildOf{}).error().message(), "\x1b"));
}

TEST_CASE("a hook that spawns in the middle of a scene gets an id of its own") {
  World world;
  const Entity chair = world.spawn().value();
  world.spawn(Married{chair}).value();
  const Scene scene = tock::parse_scene(world, R"({"format": 1, "entities": [{"children": [{}]}]})").value();
  Entity spawned;
  world.on<Married>(Hook::remove, [&](Commands& commands) { spawned = commands.spawn(Coins{}); }).value();
  const SceneInstance made = spawn_scene(world, scene, Married{chair}).value();
  CHECK(spawned != made[1]);
  CHECK(world.has<Coins>(spawned));
}

TEST_CASE("captured siblings keep their order under a new parent, and a root need not come first") {
  World world;
  const Entity parent = world.spawn().value();
  const Entity second = world.spawn(Armor{2}, ChildOf{parent}).value();
  const Entity first = world.spawn(Armor{1}).value();
  tock::place_before(world, first, second).value();
  const Entity held = world.spawn(Bound{first}).value();
  const Scene scene = tock::capture_entities(world, Entities{held, second, first}).value();
  const Entity level = world.spawn().value();
  const SceneInstance made = spawn_scene(world, scene, ChildOf{level}, Bindings{{level, level}}).value();
  CHECK(listed(tock::children(world, level)) == Entities{made[1], made[2]});
  CHECK(world.get<Armor>(made.root())->value == 1);
}

}  // namespace
}  // namespace test

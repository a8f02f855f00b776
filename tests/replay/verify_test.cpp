#include "specimen.hpp"
#include "support/game.hpp"
#include "support/job_systems.hpp"

#include <functional>

namespace test {
namespace {

struct Route {
  std::vector<tock::Vec3> stops;
};
TOCK_COMPONENT(Route, stops);

/// Records a game with a bug that depends on `outside`, then runs it again with another value there. Verifying and
/// comparing two logs must find the same.
tock::Difference planted(const std::function<void(Game&, const int& outside)>& plant) {
  const Folder folder;
  const auto make = [&](const int& outside) {
    auto game = std::make_unique<Game>();
    game->world.spawn(Route{{{}, {}}}).value();
    plant(*game, outside);
    game->schedule.declare(game->world).value();
    return game;
  };
  const int then = 1;
  const int now = 2;
  record(*make(then), folder / "then", 12);
  record(*make(now), folder / "now", 12);
  CHECK(verified(*make(then), folder / "then").all_agree());
  const tock::Comparison comparison = verified(*make(now), folder / "then");
  CHECK(comparison.ticks + 1 == comparison.difference.value().tick);
  CHECK(tock::compare_logs(folder / "then", folder / "now")->difference.value().message() ==
        comparison.difference->message());
  return *comparison.difference;
}

TEST_CASE("a clock read is pinned to its tick, field and system, and not to what follows from it") {
  const tock::Difference found = planted([](Game& game, const int& clock) {
    game.schedule.each("steer", [&](Route& route, tock::Time time) {
      route.stops[1].y = time.tick == 6 ? static_cast<float>(clock) / 4 : 0;
    });
    game.schedule.add("follow", [](tock::Query<const Route> routes, tock::Query<Armor> armors, Commands& commands) {
      routes.each([&](const Route& route) {
        const int turn = static_cast<int>(route.stops[1].y * 4);
        armors.each([&](Armor& armor) { armor.value += turn; });
        commands.spawn(Burn{turn});
      });
    });
  });
  CHECK(found.message() ==
        "tick 7: a value differs, entity 0:0@1, Route.stops[1].y: expected 0.25, found 0.5; from steer. It may follow "
        "from Armor.value (from churn or follow)");
}

TEST_CASE("where the cause cannot be told from its effect, both are named") {
  const tock::Difference found = planted([](Game& game, const int& outside) {
    tock::use_transforms(game.world).value();
    game.world.spawn(Route{{{}}}, tock::Transform{}).value();
    game.schedule.each("buggy", [&](tock::Transform& at, tock::With<Route> /*routed*/) {
      at.translation.x = static_cast<float>(outside);
    });
    game.schedule.each("innocent", [](const tock::Transform& at, Route& route) { route.stops[0] = at.translation; });
    game.schedule.each("clamp", [](tock::Transform& at) { at.translation.y = 0; });
  });
  CHECK(contains(found.message(), "from innocent. It may follow from Transform.translation.x (from buggy or clamp)"));
  CHECK(found.rivals.size() == 1);
}

TEST_CASE("a save agrees with the log that it was made in, and logs that load different saves differ there") {
  const Folder folder;
  for (const std::string name : {"one", "other"}) {
    Game source;
    source.tick(2);
    source.world.spawn(Name{name}).value();
    Game game;
    tock::Recording recording = tock::Recording::to_file(game.world, folder / name).value();
    tock::load_from_bytes(game.world, tock::save_to_bytes(source.world).value()).value();
    game.tick();
    game.world.spawn(Marker{}).value();
    tock::save(game.world, folder / "save").value();
  }
  CHECK(tock::compare_logs(folder / "save", folder / "other")->all_agree());
  CHECK(tock::compare_logs(folder / "one", folder / "save")->difference.value().component == "Name");
  CHECK(tock::compare_logs(folder / "one", folder / "other")->difference.value().message() ==
        "tick 2: the two runs restored or loaded different states");
}

TEST_CASE("a shared counter in a command is pinned to the system that recorded it") {
  const tock::Difference found = planted([](Game& game, const int& counter) {
    game.schedule.add("mint", [&](tock::Time time, Commands& commands) {
      commands.spawn(Marker{}, Coins{time.tick < 4 ? 0 : counter});
    });
  });
  CHECK(found.message() == "tick 5: a command differs, entity " + to_string(found.entity) +
                               ", Coins.value: expected 1, found 2; from mint");
}

TEST_CASE("a command that only one run has is named") {
  const tock::Difference found = planted([](Game& game, const int& outside) {
    game.schedule
        .each("cull",
              [&](Entity self, const Route& /*route*/, tock::Time time, Commands& commands) {
                if (time.tick == 3 && outside == 2) commands.despawn(self);
              })
        .before("churn");
  });
  CHECK(found.message() ==
        R"(tick 4: a command differs, entity 0:0@1: expected null, found "despawn 0:0@1"; from cull)");
}

TEST_CASE("a resource, an event and a local that differ are named") {
  CHECK(planted([](Game& game, const int& outside) {
          game.schedule.add("cheat", [&](tock::Resource<Tally> tally) { tally->sum = outside; });
        }).message() == "tick 1: a resource differs, Tally.sum: expected 1, found 2; from tally or cheat");
  CHECK(planted([](Game& game, const int& outside) {
          game.schedule.add("shout", [&](tock::EventWriter<Stun> stuns) { stuns.send({outside}); });
        }).message() == "tick 1: an event differs, Stun.value: expected 1, found 2; from shout");
  CHECK(planted([](Game& game, const int& outside) {
          game.schedule.add("hoard", [&](tock::Local<int> seen) { *seen = outside; });
        }).message() == "tick 1: a system's local differs, i32: expected 1, found 2; from hoard");
}

TEST_CASE("verification repeats inputs from outside, with their operations and hooks") {
  const Folder folder;
  const bool inputs_only = GENERATE(false, true);
  const auto prepare = [](Game& game) {
    tock::use_transforms(game.world).value();
    game.world.declare<Route>().value();
    game.world.on<Coins>(Hook::add, [](Entity self, Commands& commands) { commands.spawn(Burn{9}, ChildOf{self}); })
        .value();
  };
  Game game;
  prepare(game);
  tock::Recording recording =
      tock::Recording::to_file(game.world, folder / "log", {.inputs_only = inputs_only}).value();
  tock::OutsideBuffer outside = tock::OutsideBuffer::open(game.world, 3).value();
  for (int round = 0; round < 5; ++round) {
    const Entity root = outside.spawn(Coins{round}, Route{{{1, 2, 3}}}, tock::Transform{{4}});
    const Entity first = outside.spawn(Name{"a name that is too long to be stored inline"}, ChildOf{root}, Stun{1});
    const Entity second = outside.spawn(Armor{}, Coins{}, ChildOf{root});
    outside.insert(Entity{}, Armor{});
    tock::place_first<ChildOf>(outside, second);
    tock::clone(outside, root);
    tock::reparent_in_place(outside, first, second);
    outside.remove<Stun>(first);
    outside.send(Order{round});
    outside.insert_resource(Route{{{}}});
    if (round % 2 == 1) outside.remove_resource<Route>();
    if (round == 2) outside.despawn(second);
    outside.submit().value();
    tock::Promise promise = tock::Promise::make(game.world, game.world.tick() + 1).value();
    promise.commands().spawn(Coins{}, Likes{root, 2});
    promise.keep().value();
    game.tick(3);
  }
  recording.finish().value();

  Game again;
  prepare(again);
  const tock::Comparison comparison = verified(again, folder / "log");
  CHECK(comparison.difference.value_or(tock::Difference{}).message() == tock::Difference{}.message());
  CHECK(comparison.ticks == 15);
  CHECK(hashes_of(again.world) == hashes_of(game.world));
}

TEST_CASE("a game with rollback verifies, and agrees with one that never went back") {
  const Folder folder;
  const bool inputs_only = GENERATE(false, true);
  Game straight;
  record(straight, folder / "straight", 24);
  Game rolled;
  tock::Recording recording =
      tock::Recording::to_file(rolled.world, folder / "rolled", {.inputs_only = inputs_only}).value();
  for (int round = 0; round < 8; ++round) {
    const tock::Snapshot snapshot = rolled.world.snapshot().value();
    const std::string saved = tock::save_to_bytes(rolled.world).value();
    tock::input(rolled.world, Order{-1}).value();
    rolled.tick(1 + round % 5);
    round == 4 ? static_cast<void>(tock::load_from_bytes(rolled.world, saved).value())
               : rolled.world.restore(snapshot).value();
    rolled.tick(3);
  }
  recording.finish().value();

  Game again;
  Executor executor = unruly(Executor{4}, true);
  again.executor = &executor;
  CHECK(verified(again, folder / "rolled").all_agree());
  CHECK(hashes_of(again.world) == hashes_of(straight.world));
  const tock::Comparison comparison = tock::compare_logs(folder / "straight", folder / "rolled").value();
  CHECK(comparison.all_agree());
  CHECK(comparison.ticks == 24);
}

TEST_CASE("logs of other lengths, seeds and inputs differ") {
  const Folder folder;
  Game base;
  Game longer;
  Game seeded{4};
  Game ordered;
  record(base, folder / "base", 5);
  record(longer, folder / "longer", 7);
  record(seeded, folder / "seeded", 5);
  tock::input(ordered.world, Order{8}).value();
  record(ordered, folder / "ordered", 5);
  record(longer, folder / "later", 2);
  const auto message = [&](const char* other) {
    return tock::compare_logs(folder / "base", folder / other)->difference.value().message();
  };
  CHECK(message("longer") == "tick 6: only the second log has this tick");
  CHECK(message("seeded") == "tick 0: the seed differs: expected 3, found 4");
  CHECK(contains(message("ordered"), "tick 1: an input differs, Order"));
  CHECK(contains(tock::compare_logs(folder / "base", folder / "later").error().detail, "no tick in common"));
}

TEST_CASE("an addressed input reaches its entity's inbox, also in verification") {
  const Folder folder;
  Schedule schedule;
  schedule.each("obey", [](Armor& armor, tock::Inbox<Order> orders) { armor.value = orders.begin()->strength; });
  World world;
  const Entities units = spawn_armored(world, 3);
  tock::Recording recording = tock::Recording::to_file(world, folder / "log", {.inputs_only = true}).value();
  tock::input_to(world, units[1], Order{9}).value();
  schedule.run(world);
  recording.finish().value();

  World again;
  schedule.declare(again).value();
  CHECK(tock::verify_log(again, folder / "log", [&](World& seen) { schedule.run(seen); })->all_agree());
  CHECK(values_of<Armor>(again) == Numbers{0, 9, 2});
}

TEST_CASE("a step must run one tick") {
  const Folder folder;
  Game game;
  record(game, folder / "log", 3);
  CHECK(contains(tock::verify_log(game.world, folder / "log", [](World& /*world*/) {}).error().detail, "no tick"));
  CHECK(contains(tock::verify_log(game.world, folder / "log", [&](World& /*world*/) { game.tick(2); }).error().detail,
                 "more than one tick"));
}

TEST_CASE("an event that differs is given with the entity that it is for") {
  Entity victim;
  const tock::Difference found = planted([&](Game& game, const int& clock) {
    victim = game.world.spawn().value();
    game.schedule.add(
        "hit", [&](tock::EventWriter<Route> routes) { routes.send_to(victim, Route{{{static_cast<float>(clock)}}}); });
  });
  CHECK(found.what == "an event differs");
  CHECK(found.entity == victim);
}

struct LongerArmor {
  int value = 0;
  int weight = 0;
};
TOCK_NAMED_COMPONENT(LongerArmor, "Armor", value, weight);

struct RenamedArmor {
  int points = 0;
};
TOCK_NAMED_COMPONENT(RenamedArmor, "Armor", points);

TEST_CASE("a field that was only renamed does not hide a later difference") {
  const Folder folder;
  const auto play = [&](auto armor, int pay, const char* log) {
    World world;
    world.spawn(armor, Coins{}).value();
    Schedule schedule;
    schedule.each("earn", [pay](Coins& coins) { coins.value += pay; });
    const tock::Recording recording = tock::Recording::to_file(world, folder / log).value();
    schedule.run(world);
  };
  play(Armor{1}, 1, "then");
  play(RenamedArmor{1}, 2, "now");
  const tock::Difference found = tock::compare_logs(folder / "then", folder / "now")->difference.value();
  CHECK(found.component == "Coins");
  CHECK(found.systems == Lines{"earn"});
}

TEST_CASE("a type that has gained a field is named as the cause, and no system is") {
  const Folder folder;
  World then;
  then.spawn(Armor{1}).value();
  tock::Recording::to_file(then, folder / "log")->finish().value();
  World now;
  Schedule schedule;
  schedule.each("wear", [](LongerArmor& armor) { --armor.value; });
  schedule.declare(now).value();
  CHECK(tock::verify_log(now, folder / "log", [&](World& world) { schedule.run(world); })->message() ==
        R"(tick 0: a type has other fields, Armor: expected "{value: i32}", found "{value: i32, weight: i32}")");
}

/// It has a keeper and a field `target`, and is no relation.
struct Quest {
  Entity target;
  using mutate_token = tock::Token<Bank>;
};
TOCK_COMPONENT(Quest, target);

struct Retarget {
  static constexpr std::string_view name = "retarget";
  static tock::Result<void> apply(World& world, Entity subject) {
    return world.edit<Quest>(subject, Bank::token()).transform([&](Quest& quest) { quest.target = subject; });
  }
};

TEST_CASE("an input may edit a field named target of a component that is no relation") {
  const Folder folder;
  const auto make = [] {
    World world;
    tock::add_keeper(world, tock::type_of<Quest>, std::make_unique<specimen::TicketOffice>()).value();
    return world;
  };
  World recorded = make();
  const Entity hero = recorded.spawn(Quest{}).value();
  tock::Recording recording = tock::Recording::to_file(recorded, folder / "log").value();
  tock::OutsideBuffer outside = tock::OutsideBuffer::open(recorded, 0).value();
  outside.run(hero, Retarget{});
  outside.submit().value();
  Schedule{}.run(recorded);
  recording.finish().value();

  World again = make();
  CHECK(tock::verify_log(again, folder / "log", [](World& world) { Schedule{}.run(world); }).value().all_agree());
  CHECK(again.get<Quest>(hero)->target == hero);
}

}  // namespace
}  // namespace test

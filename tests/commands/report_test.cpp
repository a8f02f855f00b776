// What would otherwise fail silently is in the tick's report.
#include "support/game.hpp"
#include "support/job_systems.hpp"
#include "support/process.hpp"

namespace test {
namespace {

using tock::Error;
using tock::Result;

Lines lines_of(const std::vector<Error>& errors) {
  Lines lines;
  for (const Error& error : errors)
    lines.push_back(std::string{to_string(error.code)} + ' ' + error.system + ' ' + error.component);
  return lines;
}

World quiet_world() {
  World world;
  tock::on_rejection(world, tock::ignore_rejection).value();
  return world;
}

TEST_CASE("errors that systems return are rejections, in schedule and row order") {
  const Lines lines = same_on_any_threads([](Executor& threads) {
    World world;
    spawn_armored(world, 100);
    Schedule schedule;
    const auto inspect = [](const Armor& armor) -> Result<int> {
      if (armor.value % 40 != 0) return 0;
      return Error{.code = ErrorCode::forbidden, .component = std::to_string(armor.value)};
    };
    schedule.each("inspect", inspect).grain(7);
    schedule.add("fine", []() -> Result<void> { return {}; });
    schedule.add("read", [](const World& seen) { return seen.get_resource<Coins>(); });
    schedule.exclusive("heal", [](auto& own) { return own.insert(Entity{}, Burn{}); });
    schedule.run(world, threads);
    return lines_of(schedule.run(world, threads).rejected());
  });
  CHECK(lines == Lines{"forbidden inspect 0", "forbidden inspect 40", "forbidden inspect 80",
                       "missing_resource read Coins", "stale_entity heal Burn"});
}

TEST_CASE("an error that a hook returns is a warning") {
  World world = quiet_world();
  world.on<Armor>(Hook::add, [](Entity entity, World& own) { return own.insert(entity, Burn{}); }).value();
  const Entity entity = world.spawn(Armor{}).value();
  const std::vector<Error> warnings = Schedule{}.run(world).warnings();
  REQUIRE(lines_of(warnings) == Lines{"world_locked  Armor"});
  CHECK(warnings[0].entity == entity);
  CHECK(warnings[0].from_hook);
}

TEST_CASE("a promise that a restore, a save or a load leaves out is a warning") {
  World world = quiet_world();
  Schedule schedule;
  const auto plan = [](World& own) {
    tock::Promise promise = tock::Promise::make(own, 3).value();
    promise.commands().spawn(Burn{});
    promise.keep().value();
  };
  schedule.exclusive("plan", plan).at_startup();
  const tock::Snapshot before = world.snapshot().value();
  const std::string saved_before = tock::save_to_bytes(world).value();
  schedule.run(world);
  const tock::Snapshot pending = world.snapshot().value();
  CHECK(schedule.run(world).warnings().empty());

  std::string expected = "promise_dropped plan Burn";
  SECTION("a restore to before it") { world.restore(before).value(); }
  SECTION("a load") { tock::load_from_bytes(world, saved_before).value(); }
  SECTION("a save") { tock::save_to_bytes(world).value(); }
  SECTION("a restore to when it was pending") {
    while (world.size() == 0) schedule.run(world);
    world.restore(pending).value();
  }
  SECTION("a load elsewhere") {
    const std::string saved = tock::save_to_bytes(world).value();
    expected = "promise_dropped plan ";
    world = quiet_world();
    schedule.declare(world).value();
    tock::load_from_bytes(world, saved).value();
  }
  CHECK(lines_of(Schedule{}.run(world).warnings()) == Lines{expected});
  CHECK(Schedule{}.run(world).warnings().empty());
}

TEST_CASE("a resource that is taken as a component is a warning") {
  World world = quiet_world();
  world.insert_resource(Coins{}).value();
  Schedule schedule;
  schedule.each("spend", [](Coins& /*coins*/) {});
  schedule.each("watch", [](tock::Changed<Coins>) {});
  schedule.each("filter", [](tock::AnyOf<Armor, Coins>) {});
  schedule.add("count", [](tock::Query<const Coins> /*coins*/) {});
  schedule.each("override", [](const Coins* /*own*/, tock::Resource<const Coins> /*usual*/) {});
  schedule.each("without", [](tock::Without<Coins>) {});
  schedule.add("right", [](tock::Resource<Coins> /*coins*/, tock::EventReader<Coins> /*events*/) {});
  CHECK(lines_of(schedule.run(world).warnings()) ==
        Lines{"resource_as_component spend Coins", "resource_as_component watch Coins",
              "resource_as_component filter Coins", "resource_as_component count Coins"});
  world.spawn(Coins{}).value();
  CHECK(schedule.run(world).warnings().empty());
}

#if defined(__unix__)

template <class Action>
std::string printed_by(const Action& action) {
  const Folder folder;
  const pid_t child = in_child([&] {
    if (std::freopen((folder / "errors").c_str(), "w", stderr) == nullptr) return 1;
    action();
    return std::fflush(stderr);
  });
  waitpid(child, nullptr, 0);
  return read_file(folder / "errors");
}

TEST_CASE("without a handler, the first warning of each kind is printed", "[fork]") {
  const auto play = [](World world) {
    tock::use_transforms(world).value();
    world.remove<tock::GlobalTransform>(world.spawn(tock::Transform{}).value()).value();
    world.insert_resource(Coins{}).value();
    Schedule schedule;
    schedule.each("spend", [](Coins& /*coins*/) {});
    schedule.each("spend more", [](Coins& /*coins*/) {});
    for (int tick = 0; tick < 3; ++tick) schedule.run(world);
  };
  CHECK_THAT(
      printed_by([&] { play(World{}); }),
      Catch::Matchers::Matches("tock: warning: resource_as_component: .*\ntock: warning: hierarchy_broken: .*\n"));
  CHECK(printed_by([&] { play(quiet_world()); }).empty());
  World printing;
  tock::on_rejection(printing, tock::PrintRejections{}).value();
  CHECK(contains(printed_by([&] { play(std::move(printing)); }), "hierarchy_broken"));
}

TEST_CASE("printed errors have their control characters escaped", "[fork]") {
  const std::string name = "a\x1b[2J\n\xc2\x9b\xc3\xa9";
  const std::string printed = printed_by([&] {
    tock::PrintRejections{}({.system = name});
    World world;
    Schedule schedule;
    schedule.add("b", [] {}).after(name);
    schedule.run(world);
  });
  const std::string escaped = "a\\u001b[2J\\u000a\\u009b\xc3\xa9";
  CHECK(std::ranges::count(printed, '\n') == 2);
  CHECK(printed.find(escaped) < printed.rfind(escaped));
}

#endif

}  // namespace
}  // namespace test

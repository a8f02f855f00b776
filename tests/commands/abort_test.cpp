#include "support/game.hpp"
#include "support/process.hpp"

#if defined(__unix__)

namespace test {
namespace {

TEST_CASE("the aborting handler ends the program at a rejection, and the ignoring one takes its place", "[fork]") {
  World world;
  tock::on_rejection(world, tock::abort_on_rejection).value();
  CommandBuffer buffer{world};
  buffer.spawn(Armor{});
  CHECK_FALSE(aborts([&] { buffer.apply(world); }));
  buffer.insert(Entity{}, Armor{});
  CHECK(aborts([&] { buffer.apply(world); }));
  tock::on_rejection(world, tock::ignore_rejection).value();
  CHECK(codes_of(buffer.apply(world)) == Codes{ErrorCode::stale_entity});
}

TEST_CASE("without a handler, the first schedule that cannot run is printed", "[fork]") {
  const Folder folder;
  const pid_t child = in_child([&] {
    if (std::freopen((folder / "errors").c_str(), "w", stderr) == nullptr) return 1;
    World quiet;
    World plain;
    tock::on_rejection(quiet, tock::ignore_rejection).value();
    Schedule schedule;
    schedule.add("a", [] {}).after("mvoe");
    for (World* world : {&quiet, &plain, &plain}) schedule.run(*world);
    return std::fflush(stderr);
  });
  waitpid(child, nullptr, 0);
  CHECK_THAT(read_file(folder / "errors"),
             Catch::Matchers::Matches("tock: nothing was run: invalid_schedule: .*mvoe.*\n"));
}

TEST_CASE("replacing a world in the middle of its tick ends the program", "[fork]") {
  World world;
  Schedule schedule;
  schedule.exclusive("restart", [](World& running) { running = World{}; });
  CHECK(aborts([&] { schedule.run(world); }));
}

}  // namespace
}  // namespace test

#endif

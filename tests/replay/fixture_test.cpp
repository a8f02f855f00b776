// The files in fixtures/ were written by released versions. They are never written again, and these tests must keep
// passing.
#include "specimen.hpp"

namespace test {
namespace {

std::string fixture(const char* name) { return std::string{TOCK_FIXTURES} + '/' + name; }

constexpr Hashes version_1_end{0x8b2dfd04425ff3dcU, 0x882860493dede9deU};

TEST_CASE("version 1 logs play to their end, and verify") {
  const std::string path = fixture(GENERATE("v1/game.log", "v1/inputs.log"));
  tock::Playback playback = tock::Playback::open(path).value();
  int frames = 0;
  while (playback.next().value()) ++frames;
  CHECK(frames == 16);
  CHECK(hashes_of(playback) == version_1_end);
  Game game;
  CHECK(verified(game, path).all_agree());
}

TEST_CASE("a difference from a log of an earlier simulation version names the versions") {
  Game game;
  game.schedule.each("cheat", [](Armor& armor) { ++armor.value; });
  CHECK(contains(verified(game, fixture("v1/game.log")).message(),
                 "the cause may be that it was recorded with simulation version 1, and this is " +
                     std::to_string(tock::simulation_version)));
}

TEST_CASE("a version 1 saved world loads whole") {
  Game game;
  CHECK(tock::load(game.world, fixture("v1/game.sav"))->left_out.empty());
  CHECK(hashes_of(game.world) == version_1_end);
  CHECK(game.world.tick() == 12);
}

TEST_CASE("version 1 files keep every kind of value, side storage and input") {
  World world;
  specimen::set_up(world);
  SECTION("loaded") { tock::load(world, fixture("v1/specimen.sav")).value(); }
  SECTION("played back") {
    tock::Playback playback = tock::Playback::open(fixture("v1/specimen.log")).value();
    playback.seek(1).value();
    playback.load_into(world).value();
  }
  SECTION("verified") {
    CHECK(
        tock::verify_log(world, fixture("v1/specimen.log"), [](World& again) { Schedule{}.run(again); })->all_agree());
  }
  SECTION("made today") { specimen::play(world); }

  Entity root;
  world.each([&](Entity entity, tock::With<specimen::Socket> /*roots*/) { root = entity; }).value();
  CHECK(world.get<Armor>(root)->value == 9);
  CHECK(world.get<specimen::Sample>(listed(tock::children(world, root)).at(1)).value() == specimen::sample(root));
  CHECK(world.keeper(tock::type_of<specimen::Ticket>, "office")->save() == "||");
  CHECK(world.time_step() == 0.25F);
  CHECK_FALSE(world.has_resource<Coins>());
}

}  // namespace
}  // namespace test

#include "support/common.hpp"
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

TEST_CASE("replacing a world in the middle of its tick ends the program", "[fork]") {
  World world;
  Schedule schedule;
  schedule.exclusive("restart", [](World& running) { running = World{}; });
  CHECK(aborts([&] { schedule.run(world); }));
}

}  // namespace
}  // namespace test

#endif

#include "support/common.hpp"

namespace test {

TEST_CASE("a pair has at most one edge of a kind, listed from both ends in order") {
  const bool direct = GENERATE(true, false);
  World world;
  const Entity a = world.spawn().value();
  const Entity b = world.spawn().value();
  const Entity c = world.spawn().value();
  const auto link = [&](Entity from, Entity to, int value) {
    return outcome_of(world, direct, [&](auto& changes) { return tock::link(changes, from, to, Coins{value}); });
  };
  const auto unlink = [&](Entity from, Entity to) {
    return outcome_of(world, direct, [&](auto& changes) { return tock::unlink<Coins>(changes, from, to); });
  };
  const auto values = [&](tock::SourceRange edges) {
    std::vector<int> found;
    for (const Entity edge : edges) found.push_back(world.find<Coins>(edge)->value);
    return found;
  };
  link(a, c, 1);
  link(b, c, 2);
  link(a, b, 3);
  link(c, a, 4);
  link(a, a, 5);
  link(a, c, 6);
  tock::link(world, a, c, Gold{}, Bank::token()).value();
  CHECK(values(tock::edges_from<Coins>(world, a)) == std::vector{6, 3, 5});
  CHECK(values(tock::edges_to<Coins>(world, c)) == std::vector{6, 2});
  const Entity edge = tock::find_edge<Coins>(world, b, c);
  CHECK((tock::target<tock::From<Coins>>(world, edge) == b && world.find<tock::To<Coins>>(edge)->target == c));
  CHECK_FALSE(tock::find_edge<Coins>(world, b, a));
  CHECK(world.checksum());
  CHECK(tock::type_of<tock::From<Coins>>.name == "Coins.from");

  CHECK(unlink(a, c).empty());
  CHECK(unlink(a, c).empty());
  CHECK(tock::find_edge<Gold>(world, a, c));
  world.despawn(b).value();
  CHECK(values(tock::edges_from<Coins>(world, a)) == std::vector{5});
  CHECK(tock::edges_to<Coins>(world, c).empty());

  CHECK(link(b, a, 0) == Codes{ErrorCode::stale_entity});
  CHECK(link(a, b, 0) == Codes{ErrorCode::dead_target});
  CHECK(unlink(b, a).empty());
  CHECK_FALSE(tock::find_edge<Coins>(world, a, b));
  CHECK(world.size() == 2 + 3);
}

}  // namespace test

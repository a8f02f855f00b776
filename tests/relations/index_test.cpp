#include "support/common.hpp"

#include <algorithm>

namespace test {
namespace {

struct Team {
  std::string colour;
  int number = 0;
  using mutate_token = tock::Nobody;
};
TOCK_COMPONENT(Team, colour, number);

}  // namespace

TEST_CASE("an index agrees with a scan after any commands") {
  World world;
  const std::vector<Team> teams{{"red", 1}, {"red", 2}, {std::string(40, 'b'), 1}};
  CHECK(code_of(tock::indexed(world, teams[0])) == ErrorCode::invalid_argument);
  Entities entities{world.spawn(teams[0]).value()};
  tock::add_index<Team>(world).value();
  tock::add_index<Team>(world).value();
  CHECK(tock::indexed(world, teams[0])->front() == entities[0]);

  Random random{2};
  CommandBuffer buffer{world};
  for (int round = 0; round < 200; ++round) {
    for (int i = 0; i < 10; ++i) {
      const Entity one = entities[entities.size() - 1 - random.below(std::min<std::size_t>(entities.size(), 8))];
      const Entity other = entities[random.below(entities.size())];
      const Team& team = teams[random.below(teams.size())];
      switch (random.below(6)) {
        case 0: entities.push_back(buffer.spawn(team)); break;
        case 1: entities.push_back(buffer.spawn(team, ChildOf{one})); break;
        case 2: buffer.insert(one, team); break;
        case 3: buffer.insert(one, team, Married{other}); break;
        case 4: buffer.remove<Team>(one); break;
        default: buffer.despawn(one);
      }
    }
    buffer.apply(world);
    for (const Team& team : teams) {
      Entities expected;
      world.each([&](Entity entity, const Team& own) {
        if (own.colour == team.colour && own.number == team.number) expected.push_back(entity);
      });
      std::ranges::sort(expected);
      REQUIRE(listed(tock::indexed(world, team).value()) == expected);
    }
  }
  CHECK(tock::indexed(world, Team{"nobody's"})->empty());
}

}  // namespace test

#include "support/job_systems.hpp"

#include <algorithm>
#include <ranges>

namespace test {

static_assert(std::ranges::forward_range<tock::Walk> && std::ranges::view<tock::Walk> &&
              std::ranges::borrowed_range<tock::SourceRange>);

TEST_CASE("walks go up, across and down, and are empty for the dead") {
  World world;
  const Entity loner = world.spawn().value();
  CHECK(tock::descendants(world, loner).empty());
  const Entity top = world.spawn().value();
  const Entity a = world.spawn(ChildOf{top}).value();
  const Entity b = world.spawn(ChildOf{top}).value();
  const Entity c = world.spawn(ChildOf{top}).value();
  const Entity a1 = world.spawn(ChildOf{a}).value();
  const Entity c1 = world.spawn(ChildOf{c}).value();
  const Entity a11 = world.spawn(ChildOf{a1}).value();

  CHECK(listed(tock::ancestors(world, a11)) == Entities{a1, a, top});
  CHECK((tock::root(world, a11) == top && tock::root(world, loner) == loner));
  CHECK(listed(tock::siblings(world, a)) == Entities{b, c});
  CHECK(listed(tock::siblings(world, b)) == Entities{a, c});
  CHECK(listed(tock::siblings(world, c)) == Entities{a, b});
  CHECK((tock::siblings(world, a1).empty() && tock::siblings(world, top).empty()));
  CHECK(listed(tock::descendants(world, top)) == Entities{a, a1, a11, b, c, c1});
  CHECK(listed(tock::descendants(world, a)) == Entities{a1, a11});
  CHECK(tock::descendants_breadth_first(world, top) == Entities{a, b, c, a1, c1, a11});
  CHECK(*std::ranges::find_if(tock::descendants(world, top), [&](Entity entity) { return entity > c; }) == a1);

  world.despawn(a).value();
  CHECK_FALSE(tock::root(world, a));
  CHECK((tock::ancestors(world, a).empty() && tock::siblings(world, a).empty() && tock::descendants(world, a).empty()));
  CHECK(tock::descendants_breadth_first(world, a).empty());
}

TEST_CASE("walks and clones of a long chain need no call stack", "[large]") {
  World world;
  constexpr std::ptrdiff_t length = 300'000;
  const Entity top = world.spawn().value();
  Entity bottom = top;
  for (std::ptrdiff_t i = 0; i < length; ++i) bottom = world.spawn(ChildOf{bottom}).value();
  CHECK(tock::root(world, bottom) == top);
  CHECK(std::ranges::distance(tock::descendants(world, tock::clone(world, top).value())) == length);
  CHECK(std::ssize(tock::descendants_breadth_first(world, top)) == length);
}

namespace {
struct ReportsTo {
  Entity target;
  static constexpr tock::Relation relation{.mirror = "Reports", .acyclic = true};
};
}  // namespace

TEST_CASE("a user's parent-first pass inherits along any acyclic relation") {
  World world;
  const Entity loner = world.spawn(Gold{}, Armor{7}, Bank::token(), tock::Disabled{}).value();
  Entities leaves;
  Entities cut_off;
  for (int i = 0; i < 2000; ++i) {
    const Entity boss = world.spawn(Gold{}, Armor{i}, Bank::token()).value();
    const Entity between = world.spawn(ReportsTo{boss}).value();
    leaves.push_back(world.spawn(Gold{}, Armor{1}, ReportsTo{between}, Bank::token()).value());
    cut_off.push_back(
        world.spawn(Gold{-1}, ReportsTo{world.spawn(Marker{}, ReportsTo{boss}).value()}, Bank::token()).value());
  }
  const auto add_up = [&](Entity entity, const Gold* above, Gold* own, const Armor* step, const Marker* stop) {
    if (own != nullptr) own->amount = (above != nullptr ? above->amount : 0) + step->value;
    return stop == nullptr && !world.despawn(entity);
  };
  Executor threads = unruly(Executor{GENERATE(1, 2, 8)}, true);
  tock::propagate<ReportsTo, Gold, Armor, Marker>(world, threads, add_up, Bank::token()).value();
  CHECK(world.find<Gold>(loner)->amount == 7);
  for (std::size_t i = 0; i < leaves.size(); ++i) {
    REQUIRE(world.find<Gold>(leaves[i])->amount == static_cast<int>(i) + 1);
    REQUIRE(world.find<Gold>(cut_off[i])->amount == -1);
  }
}

}  // namespace test

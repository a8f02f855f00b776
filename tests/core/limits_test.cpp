#include "support/common.hpp"

#include "core_engine.hpp"

#include <array>

namespace test {

TEST_CASE("the epoch wraps past zero, and the living keep their ids") {
  World world;
  const Entity old = world.spawn(Armor{1}).value();
  tock::detail::Epoch& epoch = tock::detail::Engine::of(world).epoch;
  while (epoch.number() != tock::detail::epoch_mask) epoch.advance();
  const Entity last = world.spawn(Armor{2}).value();
  CHECK(contains(Schedule{}.run(world).warnings().at(0).message(), "the epoch has wrapped"));
  CHECK(epoch.number() == 1);
  CHECK(Schedule{}.run(world).warnings().empty());
  const Entity young = world.spawn(Armor{3}).value();
  CHECK(in_iteration_order(world) == Entities{old, last, young});
  CHECK(world.find<Armor>(old)->value == 1);
}

TEST_CASE("a full table rejects what would enter it", "[large]") {
  World world;
  const Entity target = world.spawn(Armor{}).value();
  const Entity fan = world.spawn(Likes{target}).value();
  Schedule schedule;
  schedule.add("flood", [](Commands& commands) {
    for (std::size_t i = 0; i <= tock::detail::max_rows; ++i) commands.spawn();
  });
  CHECK(codes_of(schedule.run(world)) == Codes{ErrorCode::limit_exceeded});
  CHECK(world.size() == tock::detail::max_rows + 2);

  CHECK(code_of(world.remove<Armor>(target)) == ErrorCode::limit_exceeded);
  CHECK(code_of(world.despawn(target)) == ErrorCode::limit_exceeded);
  CHECK(tock::target<Likes>(world, fan) == target);
  CHECK(world.spawn(Marker{}));
}

TEST_CASE("a table too many is refused", "[large]") {
  World world;
  std::array<const tock::ComponentType*, 16> tags{};
  for (std::size_t i = 0; i < tags.size(); ++i) tags[i] = &world.define({"Tag" + std::to_string(i)}).value();
  const auto spawn = [&](std::size_t set) {
    tock::Bundle bundle;
    for (std::size_t i = 0; i < tags.size(); ++i) {
      if ((set >> i & 1U) != 0) bundle.add(*tags[i]).value();
    }
    return world.spawn(std::move(bundle));
  };
  for (std::size_t set = 0; set < tock::detail::max_tables; ++set) spawn(set).value();
  CHECK(code_of(spawn(tock::detail::max_tables)) == ErrorCode::limit_exceeded);
  CHECK(spawn(1));
}

}  // namespace test

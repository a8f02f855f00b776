#include "support/common.hpp"

#include "core_apply.hpp"
#include "core_engine.hpp"
#include "core_state.hpp"

#include <map>

namespace test {
namespace {

namespace inside = tock::detail;

TEST_CASE("ids of outside sources are found, and take little memory, however far apart they lie") {
  inside::Account memory{nullptr};
  inside::Account other_memory{nullptr};
  inside::Directory directory{memory};
  std::map<inside::Place, Entity> living;
  Random random{GENERATE(1U, 2U)};
  const auto some_place = [&] {
    const std::uint64_t stream = inside::outside_streams.first + random.below(3);
    return inside::start_of_stream(stream) + random.below(20'000) * 256 + random.below(2);
  };

  for (int step = 0; step < 60'000; ++step) {
    const inside::Place place = some_place();
    const Entity entity = inside::make_entity(place, 1);
    if (const auto found = living.lower_bound(place); found != living.end() && random.below(3) == 0) {
      directory.vacate(directory.find(found->second));
      living.erase(found);
    } else if (const tock::Cell cell = directory.claim(entity); cell == tock::Cell::none) {
      REQUIRE(living.contains(place));
    } else if (random.below(8) == 0) {
      directory.unclaim(cell);
    } else {
      directory.occupy(cell, {entity, 1, 0});
      REQUIRE(living.emplace(place, entity).second);
    }
    if (step % 20'000 == 0) directory.shrink();
  }

  directory.shrink();
  CHECK(memory.bytes() < 200 * living.size());
  inside::Directory copy{other_memory};
  inside::DirectoryCopy saved{other_memory};
  saved.copy_from(directory);
  saved.make_room_in(copy);
  saved.restore(copy);
  CHECK(copy.audit() == nullptr);
  for (const auto& [place, entity] : living) {
    REQUIRE(copy.entity_at(copy.find(entity)) == entity);
    REQUIRE(copy.find(inside::make_entity(place + 2, 1)) == tock::Cell::none);
    REQUIRE(saved.entity_at(saved.find(entity)) == entity);
    directory.vacate(directory.find(entity));
  }
  directory.shrink();
  CHECK(directory.cell_count() == inside::Directory::page_size);
}

TEST_CASE("the rare survivors of an outside source keep their relations, and are saved and loaded", "[large]") {
  World world;
  tock::OutsideBuffer network = tock::OutsideBuffer::open(world, 0).value();
  Entities survivors{world.spawn().value()};
  for (int tick = 0; tick < 250; ++tick) {
    for (int i = 0; i < 4096; ++i) {
      const Entity entity = network.spawn(Armor{i}, Likes{survivors.back()});
      if (i % 256 == 0) survivors.push_back(entity);
      if (i % 256 != 0) network.despawn(entity);
    }
    network.try_submit().value();
    REQUIRE(Schedule{}.run(world).rejected().empty());
  }
  world.shrink().value();
  CHECK(world.memory().entities < 300 * world.size());

  World loaded;
  loaded.declare<Armor, Likes>().value();
  tock::load_from_bytes(loaded, tock::save_to_bytes(world).value()).value();
  CHECK(loaded.check_invariants());
  CHECK(loaded.checksum().value() == world.checksum().value());
  CHECK(tock::target<Likes>(loaded, survivors.back()) == survivors[survivors.size() - 2]);
}

}  // namespace
}  // namespace test

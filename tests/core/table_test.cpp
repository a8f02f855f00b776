// Empty tables are a cache, which must not reach a result or keep memory.
#include "support/common.hpp"

#include "core_engine.hpp"

#include <algorithm>

namespace test {
namespace {

/// A world whose entities have any subset of some tags, which goes by its bits.
struct Tagged {
  explicit Tagged(std::size_t table_limit = tock::detail::max_tables) {
    for (int i = 0; i < 18; ++i) tags.push_back(&world.define({"Tag" + std::to_string(i)}).value());
    tables().limits.tables = table_limit;
  }

  tock::detail::TableSet& tables() { return tock::detail::Engine::of(world).tables; }

  tock::Result<Entity> spawn(unsigned set) {
    tock::Bundle bundle;
    for (std::size_t i = 0; i < tags.size(); ++i) {
      if ((set >> i & 1U) != 0) bundle.add(*tags[i]).value();
    }
    return world.spawn(std::move(bundle));
  }

  Entities fill(unsigned first, unsigned count) {
    Entities entities;
    for (unsigned set = first; set < first + count; ++set) entities.push_back(spawn(set).value());
    return entities;
  }

  void visit(unsigned first, unsigned count) {
    for (unsigned set = first; set < first + count; ++set) world.despawn(spawn(set).value()).value();
  }

  World world;
  std::vector<const tock::ComponentType*> tags;
};

TEST_CASE("a world can pass through more sets of components than it can hold", "[large]") {
  Tagged game;
  game.visit(0, 20'000);
  const std::size_t settled = game.world.memory().total();
  game.visit(20'000, 60'000);
  CHECK(game.world.memory().total() < 2 * settled);
  CHECK(game.world.check_invariants());
}

TEST_CASE("the limit on tables counts those in use") {
  Tagged game{8};
  game.visit(100, GENERATE(0U, 3U, 50U));
  const Entities entities = game.fill(0, 8);
  CHECK(code_of(game.spawn(100)) == ErrorCode::limit_exceeded);
  CHECK(game.spawn(7));
  game.world.despawn(entities[0]).value();
  CHECK(game.spawn(100));
  CHECK(code_of(game.spawn(0)) == ErrorCode::limit_exceeded);
}

TEST_CASE("a restore or a load succeeds while other tables hold every id") {
  Tagged game{8};
  const Entities first = game.fill(0, 8);
  const tock::Snapshot snapshot = game.world.snapshot().value();
  const std::string saved = tock::save_to_bytes(game.world).value();
  const std::uint64_t before = game.world.strict_hash().value();
  for (const Entity entity : std::span{first}.first(6)) game.world.despawn(entity).value();
  game.fill(50, 6);

  SECTION("restore") { game.world.restore(snapshot).value(); }
  SECTION("load") { tock::load_from_bytes(game.world, saved).value(); }
  CHECK(game.world.check_invariants());
  CHECK(game.world.strict_hash().value() == before);
}

TEST_CASE("a command keeps the empty tables that it is about to fill") {
  Tagged game;
  game.tables().limits.spares = 0;
  const Entity target = game.world.spawn().value();
  const Entity rival = game.world.spawn(Married{target}, Coins{}).value();
  SECTION("while it displaces") {
    const Entity winner = game.world.spawn(Married{target}, Armor{4}).value();
    CHECK(game.world.get<Armor>(winner)->value == 4);
  }
  SECTION("while it moves survivors") {
    const Entities fans = game.fill(1, 30);
    for (const Entity fan : fans) game.world.insert(fan, Likes{target}).value();
    game.world.shrink().value();
    game.tables().limits.tables = game.tables().in_use() + 32;
    game.visit(100, 20);
    game.world.despawn(target).value();
    CHECK(std::ranges::none_of(fans, [&](Entity fan) { return game.world.has<Likes>(fan); }));
  }
  CHECK_FALSE(game.world.has<Married>(rival));
  CHECK(game.world.check_invariants());
}

TEST_CASE("queries, schedules and snapshots do not visit thousands of empty tables") {
  Tagged game;
  game.spawn(0).value();
  const std::size_t snapshot_bytes =
      game.world.snapshot().transform([&](auto&) { return game.world.memory(); })->snapshots;
  for (const Entity entity : game.fill(1, 2000)) game.world.despawn(entity).value();
  CHECK(game.tables().in_order().size() < 20);
  const tock::Snapshot snapshot = game.world.snapshot().value();
  CHECK(game.world.memory().snapshots < snapshot_bytes + 32'000);
}

TEST_CASE("memory counts empty tables and their plans, and shrink frees them") {
  Tagged game;
  game.spawn(0).value();
  const std::size_t before = game.world.memory().components;
  game.visit(1, 2000);
  const Entity last = game.spawn(5000).value();
  CHECK(game.world.memory().components > before + std::size_t{2000} * 500);
  game.world.shrink().value();
  CHECK(game.world.memory().components < before + 2000);
  CHECK(game.world.components(last).size() == 5);
  CHECK(game.world.check_invariants());
}

}  // namespace
}  // namespace test

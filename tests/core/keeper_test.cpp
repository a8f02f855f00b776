#include "support/common.hpp"

#include <array>
#include <map>
#include <memory>

namespace test {
namespace {

struct Seat {
  int number;
  using mutate_token = tock::Nobody;
};
TOCK_COMPONENT(Seat, number);

/// Lets no two entities have one seat.
class SeatKeeper final : public tock::Keeper {
 public:
  SeatKeeper() : Keeper{{.kind = "seats"}} {}

  Verdict check_write(const Write& write) override {
    for (const auto& [cell, number] : taken_) {
      if (cell != write.cell && number == number_of(write)) return {true, ErrorCode::already_present};
    }
    return {};
  }
  void link(const Write& write) noexcept override { taken_[write.cell] = number_of(write); }
  void unlink(std::span<const tock::Cell> cells) noexcept override {
    for (const tock::Cell cell : cells) taken_.erase(cell);
  }
  void forget(std::span<const tock::Cell> doomed) noexcept override { unlink(doomed); }
  void clear() noexcept override { taken_.clear(); }

 private:
  static int number_of(const Write& write) { return static_cast<const Seat*>(write.value)->number; }

  std::map<tock::Cell, int> taken_;
};

}  // namespace

TEST_CASE("a user's keeper can reject commands, and sees each before the next") {
  World world;
  tock::add_keeper(world, tock::type_of<Seat>, std::make_unique<SeatKeeper>()).value();
  CommandBuffer buffer{world};
  const Entity first = buffer.spawn(Seat{1});
  const Entity second = buffer.spawn(Seat{2});
  const Entity clash = buffer.spawn(Seat{1});
  buffer.despawn(first);
  buffer.remove<Seat>(second);
  buffer.spawn(Seat{1});
  buffer.spawn(Seat{2});
  const std::vector<tock::Error> rejected = buffer.apply(world).rejected();
  REQUIRE(rejected.size() == 1);
  CHECK(rejected[0].entity == clash);
  CHECK(rejected[0].component == "Seat");
  CHECK(world.size() == 3);
  CHECK(world.keeper(tock::type_of<Seat>, "seats") != nullptr);
  CHECK(world.keeper(tock::type_of<Seat>, "other") == nullptr);
}

TEST_CASE("a keeper hears of a removal while the value still exists") {
  struct Body {
    tock::Sentinel sentinel;
    using mutate_token = tock::Nobody;
  };
  struct Counter final : tock::Keeper {
    explicit Counter(std::size_t& count) : Keeper{{.kind = "counter"}}, sentinels{&count} {}
    Verdict check_write(const Write& /*write*/) override { return {}; }
    void link(const Write& /*write*/) noexcept override {}
    void unlink(std::span<const tock::Cell> /*cells*/) noexcept override { *sentinels = tock::Sentinel::count(); }
    void forget(std::span<const tock::Cell> /*doomed*/) noexcept override {}
    void clear() noexcept override {}
    std::size_t* sentinels;
  };
  World world;
  std::size_t at_unlink = 0;
  tock::add_keeper(world, tock::type_of<Body>, std::make_unique<Counter>(at_unlink)).value();
  const std::size_t count = GENERATE(std::size_t{1}, std::size_t{8});
  CommandBuffer buffer{world};
  for (std::size_t index = 0; index < count; ++index) buffer.remove<Body>(world.spawn(Body{}).value());
  const std::size_t before = tock::Sentinel::count();
  buffer.apply(world);
  CHECK(at_unlink == before);
  CHECK(tock::Sentinel::count() == before - count);
}

TEST_CASE("a keeper that could miss a change is refused") {
  World world;
  const tock::ComponentType* type = &tock::type_of<Seat>;
  SECTION("of a mutable component") { type = &tock::type_of<Armor>; }
  SECTION("of one that is required") { world.require<Armor, Seat>().value(); }
  CHECK(code_of(tock::add_keeper(world, *type, std::make_unique<SeatKeeper>())) == ErrorCode::invalid_argument);
}

TEST_CASE("the despawns before one that throws take effect, also within a batch") {
  struct Moody final : tock::Keeper {
    explicit Moody(tock::Cell cell) : Keeper{{.kind = "moody", .fate_of_sources = Fate::despawned}}, sore{cell} {}
    Verdict check_write(const Write& /*write*/) override { return {}; }
    void link(const Write& /*write*/) noexcept override {}
    void unlink(std::span<const tock::Cell> /*cells*/) noexcept override {}
    void forget(std::span<const tock::Cell> /*doomed*/) noexcept override {}
    void clear() noexcept override {}
    void append_sources(tock::Cell target, std::vector<tock::Cell>& /*sources*/) const override {
      if (target == sore) throw std::bad_alloc{};
    }
    tock::Cell sore;
  };
  World world;
  const Entities units = spawn_armored(world, 5);
  tock::add_keeper(world, tock::type_of<Gold>, std::make_unique<Moody>(world.cells().find(units[3]))).value();
  CommandBuffer buffer{world};
  for (const Entity unit : units) buffer.despawn(unit);
  CHECK_THROWS_AS(buffer.apply(world), std::bad_alloc);
  CHECK(std::ranges::is_permutation(values_of<Armor>(world), Numbers{3, 4}));
  world.check_invariants().value();
}

}  // namespace test

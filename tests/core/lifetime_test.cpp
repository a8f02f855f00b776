#include "support/common.hpp"

#include <array>
#include <memory>
#include <set>

namespace test {
namespace {

/// Knows every address at which a `Counted` lives, and counts any misuse of one.
struct Census {
  std::set<const void*> living;
  int faults = 0;
};

/// Move-only, over-aligned, without a default or an assignment, and owning memory.
class alignas(128) Counted {
 public:
  Counted(Census& census, int value) : census_{&census}, value_{std::make_unique<int>(value)} { enrol(); }
  Counted(Counted&& other) noexcept : census_{other.census_}, value_{std::move(other.value_)} {
    if (!census_->living.contains(&other)) ++census_->faults;
    enrol();
  }
  Counted& operator=(Counted&&) = delete;
  ~Counted() {
    if (census_->living.erase(this) != 1) ++census_->faults;
  }

  [[nodiscard]] int value() const { return *value_; }

 private:
  void enrol() {
    if (!census_->living.insert(this).second || reinterpret_cast<std::uintptr_t>(this) % alignof(Counted) != 0)
      ++census_->faults;
  }

  Census* census_;
  std::unique_ptr<int> value_;
};

}  // namespace

TEST_CASE("each payload is destroyed exactly once") {
  Census census;
  {
    World world;
    const Entity entity = world.spawn(Counted{census, 1}).value();
    CommandBuffer buffer{world};
    std::size_t expected = 1;

    SECTION("applied, through growth, moves and despawns") {
      Entities spawned;
      for (int i = 0; i < 1000; ++i) spawned.push_back(buffer.spawn(Armor{i}, Counted{census, i}));
      for (std::size_t i = 0; i < 1000; i += 2) buffer.insert(spawned[i], Burn{});
      for (std::size_t i = 0; i < 1000; i += 5) buffer.despawn(spawned[i]);
      for (std::size_t i = 1; i < 1000; i += 5) buffer.remove<Counted>(spawned[i]);
      buffer.apply(world);
      world.each([](const Armor& armor, const Counted& counted) { CHECK(armor.value == counted.value()); });
      expected += 600;
    }
    SECTION("overwritten, in place and while moving") {
      buffer.insert(entity, Counted{census, 2});
      buffer.insert(entity, Counted{census, 3});
      buffer.insert(entity, Counted{census, 4}, Burn{});
      buffer.apply(world);
      CHECK(world.find<Counted>(entity)->value() == 4);
    }
    SECTION("rejected") {
      for (const Entity target : {Entity{}, entity, Entity{}, Entity{}})
        buffer.spawn(Counted{census, 2}, ChildOf{target});
      buffer.insert(Entity{}, Counted{census, 3});
      CHECK(buffer.apply(world).rejected().size() == 4);
      CHECK_FALSE(world.insert(Entity{}, Counted{census, 4}));
      world.each([&](const Counted&) { CHECK_FALSE(world.spawn(Counted{census, 5})); });
      expected += 1;
    }
    SECTION("dropped with its buffer, or cleared") {
      CommandBuffer{world}.spawn(Counted{census, 2});
      buffer.spawn(Counted{census, 3});
      buffer.clear();
    }
    SECTION("dropped because a hook threw") {
      const Hook event = GENERATE(Hook::replace, Hook::insert);
      world
          .on<Counted>(event,
                       [&](Commands& commands) {
                         commands.spawn(Counted{census, 9});
                         throw 1;
                       })
          .value();
      for (int i = 0; i < 3; ++i) buffer.insert(entity, Counted{census, 2});
      buffer.spawn(Counted{census, 3});
      CHECK_THROWS(buffer.apply(world));
      CHECK(world.find<Counted>(entity)->value() == (event == Hook::insert ? 2 : 1));
    }
    SECTION("dropped because a system threw") {
      Schedule schedule;
      schedule.add("finishes", [&](Commands& commands) { commands.spawn(Counted{census, 2}); });
      schedule.add("throws", [&](Commands& commands) {
        commands.spawn(Counted{census, 3});
        throw 1;
      });
      CHECK_THROWS(schedule.run(world));
    }
    SECTION("dropped past the hook budget") {
      World small{{.hook_budget = 20, .hook_budget_per_entity = 0}};
      small
          .on<Counted>(Hook::insert,
                       [&](Entity self, Commands& commands) {
                         for (int i = 0; i < 10; ++i) commands.insert(self, Counted{census, i});
                       })
          .value();
      small.spawn(Counted{census, 0}).value();
      CHECK(census.living.size() == 2);
    }
    CHECK(census.living.size() == expected);
  }
  CHECK(census.living.empty());
  CHECK(census.faults == 0);
}

TEST_CASE("a component may be larger than a block of commands") {
  struct Huge {
    std::array<int, 20'000> values;
  };
  World world;
  CommandBuffer buffer{world};
  const auto huge = std::make_unique<Huge>();
  Entities spawned;
  for (int i = 0; i < 3; ++i) {
    huge->values.fill(i);
    spawned.push_back(buffer.spawn(*huge, Armor{i}));
    buffer.insert(spawned.back(), Burn{i});
  }
  buffer.apply(world);
  for (const Entity entity : spawned) CHECK(world.find<Huge>(entity)->values.back() == world.find<Burn>(entity)->value);
}

TEST_CASE("an empty component may be over-aligned or have a destructor") {
  struct alignas(256) Wide {};
  static int living = 0;
  struct Guard {
    Guard() { ++living; }
    Guard(Guard&& /*other*/) noexcept { ++living; }
    ~Guard() { --living; }
  };
  World world;
  const Entity entity = world.spawn(Wide{}, Guard{}).value();
  world.spawn(Wide{}, Guard{}).value();
  world.each([](const Wide& wide) { CHECK(reinterpret_cast<std::uintptr_t>(&wide) % 256 == 0); });
  CHECK(living == 2);
  world.remove<Guard>(entity).value();
  CHECK(living == 1);
}

TEST_CASE("a destructor that calls back into a world that is going is refused") {
  World world;
  Codes codes;
  const Entity entity = world.spawn().value();
  struct Meddler {
    std::shared_ptr<void> on_release;
  };
  world.insert(entity, Meddler{{nullptr, [&](void*) { codes.push_back(world.despawn(entity).error_or({}).code); }}})
      .value();
  World other;
  other.spawn().value();
  world = std::move(other);
  CHECK(codes == Codes{ErrorCode::world_locked});
  CHECK(world.alive(entity));
}

}  // namespace test

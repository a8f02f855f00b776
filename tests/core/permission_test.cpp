// What must not compile is in misuse/permissions.cpp.
#include "support/common.hpp"

#include <array>

namespace test {
namespace {

struct Jeweller {
  static tock::Token<Jeweller> token() { return {}; }
};
struct Gem {
  int carats = 1;
  using add_remove_token = tock::Token<Jeweller>;
};

static_assert(std::is_empty_v<tock::Token<Bank>> && sizeof(Gold) == sizeof(int));
static_assert(!std::is_default_constructible_v<tock::Token<Bank>> && !std::is_default_constructible_v<tock::Nobody>);

}  // namespace

TEST_CASE("tokens open every typed path, and do not become components") {
  World world;
  const Entity entity = world.spawn(Jeweller::token(), Gold{1}, Armor{2}, Bank::token(), Gem{3}).value();
  CHECK(world.components(entity).size() == 3);
  world.edit<Gold>(entity, Bank::token())->amount += 1;
  world.edit<Gem>(entity)->carats += 1;
  world.on<Gold>(Hook::insert, [](tock::Mut<Gold> gold) { gold.edit(Bank::token()).amount *= 10; }).value();

  Schedule schedule;
  schedule.each("interest", [](Entity self, tock::Mut<Gold> gold, const Gem& gem, Commands& commands) {
    gold.edit(Bank::token()).amount += gem.carats;
    commands.insert(self, Gold{gold->amount + 1}, Bank::token());
    commands.remove<Gem, Armor>(self, Jeweller::token());
  });
  schedule.add("audit", [entity](tock::Query<Gold> query, tock::Lookup<Gold> lookup) {
    query.each([&](tock::Mut<Gold> gold) { CHECK(&*gold == lookup.edit(entity, Bank::token())); });
  });
  schedule.run(world);
  CHECK(world.get<Gold>(entity)->amount == 70);
  CHECK(world.components(entity).size() == 1);

  world.require<Burn, Gem>(Jeweller::token()).value();
  CHECK(world.has<Gem>(world.spawn(Burn{}).value()));
}

TEST_CASE("the type-erased interface answers forbidden") {
  World world;
  const Entity entity = world.spawn(Gold{1}, Armor{}, Bank::token()).value();
  const std::array types{&tock::type_of<Armor>, &tock::type_of<Gold>};
  tock::Bundle bundle;
  CHECK(code_of(bundle.add(tock::type_of<Gold>)) == ErrorCode::forbidden);
  CHECK(code_of(bundle.add(tock::type_of<Gold>, tock::Permits{Jeweller::token()})) == ErrorCode::forbidden);
  CHECK(code_of(world.edit(entity, tock::type_of<Gold>)) == ErrorCode::forbidden);
  CHECK(code_of(world.remove(entity, types)) == ErrorCode::forbidden);
  CHECK(code_of(world.require(tock::type_of<Burn>, types)) == ErrorCode::forbidden);
  CommandBuffer buffer{world};
  buffer.remove(entity, types);
  CHECK(codes_of(buffer.apply(world)) == Codes{ErrorCode::forbidden});
  CHECK(world.components(entity).size() == 2);
  CHECK(static_cast<const Gold*>(world.find(entity, tock::type_of<Gold>))->amount == 1);

  bundle.add(tock::type_of<Gold>, tock::Permits{Bank::token()}).value();
  const Entity minted = world.spawn(std::move(bundle)).value();
  CHECK(world.has<Gold>(minted));
}

TEST_CASE("despawning needs no token, and the owner's hook sees it") {
  World world;
  int lost = 0;
  world.on<Gold>(Hook::despawn, [&](const Gold& gold) { lost += gold.amount; }).value();
  const Entity parent = world.spawn().value();
  world.spawn(Gold{5}, ChildOf{parent}, Bank::token()).value();
  world.despawn(parent).value();
  CHECK(lost == 5);
}

TEST_CASE("resources are stored, guarded, scheduled and hashed") {
  World world;
  const std::uint64_t without = world.checksum().value();
  Schedule schedule;
  schedule.add("earn", [](tock::Resource<Gold> gold, tock::Resource<Name> name) {
    gold.edit(Bank::token()).amount += 2;
    name->text += '!';
  });
  schedule.each("spend", [](Armor& armor, tock::Resource<const Gold> gold) { armor.value = gold->amount; });
  world.insert_resource(Name{std::string(30, 'x')}).value();
  const tock::Error missing = schedule.run(world).rejected().at(0);
  CHECK((missing.code == ErrorCode::missing_resource && missing.system == "earn" && missing.component == "Gold"));

  world.insert_resource(Name{"a"}).value();
  world.insert_resource(Gold{1}, Bank::token()).value();
  world.edit_resource<Gold>(Bank::token())->amount += 10;
  const std::uint64_t with = world.checksum().value();
  world.remove_resource<Gold>(Bank::token()).value();
  world.remove_resource<Name>().value();
  CHECK(with != without);
  CHECK(world.checksum().value() == without);
  CHECK(code_of(world.get_resource<Gold>()) == ErrorCode::missing_resource);

  world.insert_resource(Name{"a"}).value();
  world.insert_resource(Gold{1}, Bank::token()).value();
  const Entity entity = world.spawn(Armor{}).value();
  schedule.run(world);
  CHECK(world.get<Armor>(entity)->value == 3);
  CHECK(world.get_resource<Name>()->text == "a!");
  world.each([&](Entity) { CHECK(code_of(world.remove_resource<Name>()) == ErrorCode::world_locked); });
}

namespace {
struct Twice {
  static constexpr std::string_view name = "test.twice";
  std::string label;

  tock::Result<void> apply(World& world, Entity subject) const {
    CHECK(codes_of(Schedule{}.run(world)) == Codes{ErrorCode::world_locked});
    return world.insert(subject, Armor{1}).and_then([&] { return world.insert(subject, Armor{2}, Name{label}); });
  }
};
}  // namespace

TEST_CASE("an operation runs in its turn, and its hooks' commands wait until it is over") {
  World world;
  std::vector<int> seen;
  world
      .on<Armor>(Hook::insert,
                 [&](Entity self, Armor armor, Commands& commands) {
                   seen.push_back(armor.value);
                   commands.insert(self, Burn{-armor.value});
                 })
      .value();
  world.on<Burn>(Hook::insert, [&](Burn burn) { seen.push_back(burn.value); }).value();
  CommandBuffer buffer{world};
  const Entity entity = buffer.spawn();
  buffer.run(entity, Twice{std::string(40, 'x')});
  buffer.insert(entity, Burn{9});
  buffer.run(Entity{}, Twice{std::string(40, 'y')});
  const tock::TickReport report = buffer.apply(world);
  CHECK(seen == std::vector{1, 2, -1, -2, 9});
  CHECK(codes_of(report) == Codes{ErrorCode::stale_entity});
  CHECK(report.commands().operation == 2);
}

}  // namespace test

#include "support/trial.hpp"

namespace test::dynamic {
namespace {

using tock::DynamicQuery;
using tock::DynamicRow;
using tock::Kind;

DynamicQuery parsed(const World& world, std::string_view text) { return DynamicQuery::parse(world, text).value(); }

void fill(World& world) {
  world.declare<Order, Coins, tock::Disabled>().value();
  const Entities all = spawn_armored(world, 24);
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (i % 2 == 0) world.insert(all[i], Burn{1}).value();
    if (i % 3 == 0) world.insert(all[i], Stun{2}).value();
    if (i % 5 == 4) world.insert(all[i], ChildOf{all[i - 2]}).value();
  }
  world.insert(all[1], tock::Disabled{}).value();
  world.insert_resource(Tally{3}).value();
}

template <class... Terms>
void check_like_typed(World& world, std::string_view text) {
  Entities typed;
  world.query<Terms...>().each([&](Entity entity) { typed.push_back(entity); });
  Entities visited;
  parsed(world, text).each(world, [&](const DynamicRow& row) { visited.push_back(row.entity()); }).value();
  CHECK_FALSE(typed.empty());
  CHECK(visited == typed);
}

TEST_CASE("a query from text matches what the typed one does, in its order") {
  using tock::With;
  using tock::Without;
  World world;
  fill(world);
  check_like_typed<>(world, " ");
  check_like_typed<Armor, const Burn*>(world, "Armor,const Burn *");
  check_like_typed<const Stun, With<Burn, Armor>>(world, "const Stun, With< Burn, Armor >");
  check_like_typed<Without<Burn, Stun>, tock::IncludeHidden>(world, "Without<Burn, Stun>,\n IncludeHidden");
  check_like_typed<With<tock::Disabled>>(world, "tock::With<tock::Disabled>");

  const tock::DynamicTerm parents{&tock::type_of<tock::Children>, tock::TermUsage::with};
  std::size_t count = 0;
  DynamicQuery::make({&parents, 1})->each(world, [&](const DynamicRow& /*row*/) { ++count; }).value();
  CHECK(count == 4);
}

TEST_CASE("a bad query is refused with its cause") {
  World world;
  fill(world);
  world.declare<Gold>().value();
  const auto error_of = [&](std::string_view text) { return DynamicQuery::parse(world, text).error().message(); };
  CHECK(contains(error_of("Armour"), "\"Armour\""));
  CHECK(contains(error_of("With<Armor"), "With<Armor"));
  CHECK(contains(error_of("Armor,,Burn"), "invalid_argument"));
  CHECK(contains(error_of("Armor, const Armor"), "two terms"));
  CHECK(contains(error_of("Gold"), "forbidden"));
  CHECK(contains(error_of("ChildOf"), "forbidden"));
  CHECK(DynamicQuery::parse(world, "Gold", tock::Permits{Bank::token()}));
  CHECK(code_of(parsed(world, "Changed<Armor>").each(world, [](const DynamicRow& /*row*/) {})) ==
        ErrorCode::invalid_argument);

  Schedule racing;
  racing.each("race", parsed(world, "Armor, Resource<Tally>"), [](DynamicRow /*row*/) {});
  CHECK(codes_of(racing.run(world)) == Codes{ErrorCode::invalid_schedule});
}

TEST_CASE("a row gives nothing for a term of another usage") {
  World world;
  fill(world);
  parsed(world, "const Armor, With<Burn>, Coins*")
      .each(world,
            [&](const DynamicRow& row) {
              CHECK(row.find(0) == world.find<Armor>(row.entity()));
              CHECK(row.edit(0) == nullptr);
              for (const std::size_t term : {1U, 2U, 3U}) CHECK(row.find(term) == nullptr);
              CHECK(row.send(0) == nullptr);
              CHECK(row.event(0, 0) == nullptr);
            })
      .value();
}

void add_typed(Schedule& schedule) {
  schedule
      .each("hurt",
            [](Entity self, tock::Mut<Armor> armor, const Stun* stun, tock::Resource<const Tally> tally,
               tock::EventWriter<Order> orders, Random& random, Commands& commands) {
              if (random.below(3) != 0) return;
              armor.edit().value += static_cast<int>(tally->sum % 7) + (stun != nullptr ? stun->value : 0);
              orders.send_to(self, {armor->value});
              if (armor->value % 4 == 0) commands.spawn(Armor{});
            })
      .grain(3);
  schedule.add("sum", [](tock::Query<const Armor, tock::Changed<Armor>> changed, tock::EventReader<Order> orders,
                         tock::Resource<Tally> tally) {
    for (auto [entity, armor] : changed) tally->sum += armor.value;
    for (const Order& order : orders) tally->sum = tally->sum % 1000 * 3 + order.strength;
  });
}

void add_dynamic(const World& world, Schedule& schedule) {
  const auto hurt = [](DynamicRow row, Random& random, Commands& commands) {
    if (random.below(3) != 0) return;
    int& armor = static_cast<Armor*>(row.edit(0))->value;
    const auto* const stun = static_cast<const Stun*>(row.find(1));
    armor += static_cast<int>(static_cast<const Tally*>(row.find(2))->sum % 7) + (stun != nullptr ? stun->value : 0);
    static_cast<Order*>(row.send(3, row.entity()))->strength = armor;
    if (armor % 4 == 0) commands.spawn(Armor{});
  };
  const auto sum = [](DynamicRow all) {
    std::int64_t& tally = static_cast<Tally*>(all.edit(3))->sum;
    all.each([&](const DynamicRow& row) { tally += static_cast<const Armor*>(row.find(0))->value; }).value();
    for (std::size_t i = 0; i < all.event_count(2); ++i)
      tally = tally % 1000 * 3 + static_cast<const Order*>(all.event(2, i))->strength;
  };
  schedule.each("hurt", parsed(world, "Armor, const Stun*, Resource<const Tally>, EventWriter<Order>"), hurt).grain(3);
  schedule.add("sum", parsed(world, "const Armor, Changed<Armor>, EventReader<Order>, Resource<Tally>"), sum);
}

TEST_CASE("run-time systems have the conflicts, lanes and result of their typed twins") {
  World typed;
  World dynamic;
  fill(typed);
  fill(dynamic);
  Schedule typed_systems;
  Schedule dynamic_systems;
  add_typed(typed_systems);
  add_dynamic(dynamic, dynamic_systems);
  CHECK(contains(dynamic_systems.graphviz().value(), "->"));
  Executor threads{4};
  while (typed.tick() < 10) {
    typed_systems.run(typed);
    REQUIRE(dynamic_systems.run(dynamic, threads).rejected().empty());
    REQUIRE(dynamic.checksum().value() == typed.checksum().value());
  }
}

const tock::ComponentType& define_bag(World& world) {
  const tock::FieldSpec item{"", Kind::record, {{"name", Kind::string}, {"kind", Kind::u8, {}, 0, {"food", "tool"}}}};
  return world.define({"Bag", {{"items", Kind::list, {item}}, {"slots", Kind::array, {{"", Kind::i16}}, 2}}}).value();
}

constexpr std::string_view bag_text =
    R"({"items": [{"name": "a very long loaf of bread", "kind": "food"}, {"name": "axe", "kind": "tool"}], )"
    R"("slots": [1, 2]})";

tock::Bundle full_bag(const tock::ComponentType& bag) {
  tock::Bundle bundle;
  tock::from_json(*bag.value, bag_text, bundle.add(bag).value()).value();
  return bundle;
}

TEST_CASE("a run-time type with nested fields is a component, a resource and an event") {
  World world;
  const tock::ComponentType& bag = define_bag(world);
  const Entity entity = world.spawn(full_bag(bag)).value();
  world.insert(entity, Armor{}).value();
  world.insert_resource(full_bag(bag)).value();
  world.send(full_bag(bag)).value();
  Lines texts{tock::to_json(*bag.value, world.find(entity, bag)), tock::to_json(*bag.value, world.find_resource(bag))};
  Schedule schedule;
  schedule.add("read", parsed(world, "EventReader<Bag>"),
               [&](DynamicRow all) { texts.push_back(tock::to_json(*bag.value, all.event(0, 0))); });
  schedule.run(world);
  CHECK(texts == Lines(3, std::string{bag_text}));
  world.remove_resource(bag).value();
  CHECK(code_of(world.edit_resource(bag)) == ErrorCode::missing_resource);
  CHECK(code_of(world.define({"Bare", {{"items", Kind::list}}})) == ErrorCode::invalid_argument);
}

TEST_CASE("run-time systems and types keep the promise") {
  check_promise(
      [](World& world, Schedule& schedule) {
        fill(world);
        add_dynamic(world, schedule);
        const tock::ComponentType& bag = define_bag(world);
        world.insert_resource(full_bag(bag)).value();
        schedule.each("pack", [&bag](Entity self, tock::Changed<Armor> /*changed*/, Commands& commands) {
          commands.insert(self, full_bag(bag));
        });
        schedule
            .each("spill", parsed(world, "Bag"),
                  [&bag](DynamicRow row, Random& random) {
                    const tock::Field& items = bag.value->fields[0];
                    items.type->refill(static_cast<std::byte*>(row.edit(0)) + items.offset, random.below(3));
                  })
            .grain(2);
      },
      8);
}

}  // namespace
}  // namespace test::dynamic

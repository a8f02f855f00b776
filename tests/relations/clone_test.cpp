#include "support/job_systems.hpp"

#include <memory>
#include <optional>

namespace test {
namespace {

struct Notes {
  Entity one;
  std::vector<Entity> many;
  std::optional<Entity> maybe;
};
TOCK_COMPONENT(Notes, one, many, maybe);

struct Owner {
  std::vector<std::unique_ptr<int>> things;
};
TOCK_OPAQUE_COMPONENT(Owner);

struct Welded {
  void* joint;
  Entity target;
  static constexpr tock::Relation relation{.mirror = "Welds", .linked_spawn = true};
};
TOCK_OPAQUE_COMPONENT(Welded);

struct Nameless {
  int value;
};

}  // namespace

TEST_CASE("a clone remaps the ids that point inside the subtree, and keeps the others") {
  World world;
  const Entity fleet = world.spawn().value();
  const Entity ship = world.spawn(Name{std::string(40, 'x')}, ChildOf{fleet}, Married{fleet}).value();
  const Entity first = world.spawn(Armor{1}, ChildOf{ship}).value();
  const Entity second = world.spawn(Armor{2}, ChildOf{ship}, Likes{ship, 2}, Married{first}).value();
  world.insert(first, Likes{ship, 1}).value();
  world.insert(ship, Notes{second, {fleet, first, Entity{}}, ship}).value();
  world.spawn(Likes{ship}).value();
  tock::link(world, first, fleet, Coins{3}).value();

  const Entity copy = tock::clone(world, ship).value();
  const Entities parts = listed(tock::children(world, copy));
  REQUIRE(parts.size() == 2);
  CHECK(world.size() == 6 + 4);
  CHECK(listed(tock::children(world, fleet)) == Entities{ship, copy});
  CHECK(world.find<Name>(copy)->text == world.find<Name>(ship)->text);
  CHECK(world.find<Armor>(parts[1])->value == 2);
  const Notes& notes = world.get<Notes>(copy).value();
  CHECK((notes.one == parts[1] && notes.many == Entities{fleet, parts[0], Entity{}} && notes.maybe == copy));
  CHECK(listed(tock::sources<Likes>(world, copy)) == Entities{parts[1], parts[0]});
  CHECK(tock::target<Married>(world, parts[1]) == parts[0]);
  CHECK((tock::target<Married>(world, ship) == fleet && !world.has<Married>(copy)));
  CHECK(world.find<Coins>(tock::find_edge<Coins>(world, parts[0], fleet))->value == 3);
}

TEST_CASE("copies that point at their model make one edge each") {
  World world;
  const Entity model = world.spawn(Armor{}).value();
  const bool is_prefab = GENERATE(false, true);
  if (is_prefab) tock::make_prefab(world, model).value();
  for (int i = 0; i < 12; ++i) {
    const Entity copy = (is_prefab ? tock::instantiate(world, model) : tock::clone(world, model)).value();
    tock::link(world, copy, model, Coins{i}).value();
  }
  CHECK(values_of<Coins>(world) == Numbers{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
  CHECK(world.size() == 25);
}

TEST_CASE("an edge, and what hangs on it, belongs to its start") {
  World world;
  const auto link = [&](Entity from, Entity to) {
    tock::link(world, from, to, Coins{}).value();
    return tock::find_edge<Coins>(world, from, to);
  };
  const Entity outside = world.spawn().value();
  const Entity root = world.spawn().value();
  const Entity part = world.spawn(ChildOf{root}).value();
  const Entity incoming = link(outside, root);
  const Entity outgoing = link(root, outside);
  const Entity adopted = link(outside, part);
  world.insert(adopted, ChildOf{root}).value();
  const Entities others{outside,
                        incoming,
                        adopted,
                        world.spawn(ChildOf{incoming}).value(),
                        link(incoming, part),
                        link(outside, outgoing)};
  const Entities owned{root,
                       part,
                       outgoing,
                       link(part, root),
                       link(root, root),
                       link(outgoing, part),
                       link(part, incoming),
                       world.spawn(ChildOf{outgoing}).value()};

  const Entity copy = tock::clone(world, root).value();
  CHECK(world.size() == others.size() + 2 * owned.size());
  REQUIRE(tock::children(world, copy).size() == 1);
  const Entity part_copy = tock::children(world, copy).front();
  const Entity outgoing_copy = tock::find_edge<Coins>(world, copy, outside);
  CHECK(tock::edges_from<Coins>(world, outside).size() == 3);
  CHECK(listed(tock::edges_to<Coins>(world, copy)) ==
        Entities{tock::find_edge<Coins>(world, part_copy, copy), tock::find_edge<Coins>(world, copy, copy)});
  CHECK(tock::find_edge<Coins>(world, outgoing_copy, part_copy));
  CHECK(tock::find_edge<Coins>(world, part_copy, incoming));
  CHECK(tock::children(world, outgoing_copy).size() == 1);
  CHECK(code_of(tock::clone(world, incoming)) == ErrorCode::already_present);

  tock::make_prefab(world, root).value();
  for (const Entity entity : owned) CHECK(world.has<tock::Prefab>(entity));
  for (const Entity entity : others) CHECK_FALSE(world.has<tock::Prefab>(entity));
}

TEST_CASE("a loop of linked relations is cloned once") {
  World world;
  const Entity first = world.spawn().value();
  world.insert(first, Bound{world.spawn(ChildOf{first}).value()}).value();
  const Entity copy = tock::clone(world, first).value();
  CHECK(world.size() == 4);
  CHECK(tock::target<Bound>(world, copy) == tock::children(world, copy).front());
}

TEST_CASE("a clone that cannot be made is rejected whole") {
  World world;
  const Entity root = world.spawn(Armor{}).value();
  const Entity part = world.spawn(ChildOf{root}).value();
  int hooks = 0;
  world.on<Armor>(Hook::add, [&] { ++hooks; }).value();
  ErrorCode expected = ErrorCode::stale_entity;
  SECTION("of the dead") { world.despawn(root).value(); }
  SECTION("without a token") {
    world.insert(part, Gold{}, Bank::token()).value();
    world.despawn(tock::clone(world, part, Bank::token()).value()).value();
    expected = ErrorCode::forbidden;
  }
  SECTION("of what cannot be copied") {
    world.insert(part, Owner{}).value();
    expected = ErrorCode::uncopyable_component;
  }
  SECTION("of an edge without its ends") {
    const Entity other = world.spawn().value();
    tock::link(world, other, other, Coins{}).value();
    world.insert(tock::find_edge<Coins>(world, other, other), ChildOf{root}).value();
    expected = ErrorCode::already_present;
  }
  SECTION("of what might hide an id") {
    world.insert(part, Nameless{}).value();
    expected = ErrorCode::undescribed_component;
  }
  const std::size_t before = world.size();
  CHECK(code_of(tock::clone(world, root)) == expected);
  CommandBuffer buffer{world};
  buffer.spawn(ChildOf{tock::clone(buffer, root)});
  CHECK(codes_of(buffer.apply(world)) == Codes{expected, ErrorCode::dead_target});
  CHECK(world.size() == before);
  CHECK(hooks == 0);
}

TEST_CASE("a run-time component is cloned with its strings and ids") {
  World world;
  const tock::ComponentType& type =
      world.define({"Note", {{"self", tock::Kind::entity}, {"text", tock::Kind::string}}}).value();
  const Entity original = world.spawn().value();
  struct Layout {
    Entity self;
    std::string text;
  };
  tock::Bundle bundle;
  *static_cast<Layout*>(bundle.add(type).value()) = {original, std::string(50, 'x')};
  world.insert(original, std::move(bundle)).value();
  const Entity copy = tock::clone(world, original).value();
  world.despawn(original).value();
  const Layout& value = *static_cast<const Layout*>(world.find(copy, type));
  CHECK((value.self == copy && value.text == std::string(50, 'x')));
}

TEST_CASE("prefabs are hidden, and parallel systems instantiate them with final ids") {
  const auto play = [](Executor threads) {
    World world;
    const Entity prefab =
        tock::spawn_tree(world, tock::Node{Burn{}, tock::Node{Burn{}}, tock::Node{Burn{}, tock::Disabled{}}}).value();
    tock::make_prefab(world, prefab).value();
    for (int i = 0; i < 200; ++i) world.spawn(Notes{}).value();
    Schedule schedule;
    schedule
        .each("build",
              [prefab](Notes& notes, Commands& commands) {
                notes.one = tock::instantiate(commands, prefab);
                commands.insert(notes.one, Armor{});
              })
        .grain(7);
    CHECK(schedule.run(world, threads).rejected().empty());

    std::size_t burning = 0;
    world.each([&](Burn) { ++burning; });
    CHECK(burning == 400);
    world.each([&](const Notes& notes) {
      REQUIRE((world.has<Armor>(notes.one) && tock::children(world, notes.one).size() == 2));
    });
    CHECK(world.has<tock::Prefab>(tock::clone(world, prefab).value()));
    CHECK(code_of(tock::make_prefab(world, Entity{})) == ErrorCode::stale_entity);
    return world.checksum().value();
  };
  CHECK(play(Executor{1}) == play(unruly(Executor{8}, true)));
}

TEST_CASE("the target of an opaque relation is remapped too") {
  World world;
  const Entity hull = world.spawn().value();
  const Entity plate = world.spawn(Welded{nullptr, hull}).value();
  const Entity copy = tock::clone(world, hull).value();
  CHECK(listed(tock::sources<Welded>(world, hull)) == Entities{plate});
  CHECK(tock::target(world, tock::type_of<Welded>, tock::sources<Welded>(world, copy).front()) == copy);
}

}  // namespace test

#include "support/common.hpp"

#include <array>
#include <memory>
#include <optional>

namespace test {
namespace {

using tock::Kind;

tock::ComponentSpec note_spec() {
  return {"Note", {{"flag", Kind::boolean}, {"text", Kind::string}, {"size", Kind::i16}}};
}

template <class T>
const T& field(const tock::ComponentType& type, const void* value, std::size_t index) {
  return *reinterpret_cast<const T*>(static_cast<const std::byte*>(value) + type.value->fields[index].offset);
}

tock::Bundle note(const tock::ComponentType& type, const std::string& text) {
  tock::Bundle bundle;
  const_cast<std::string&>(field<std::string>(type, bundle.add(type).value(), 1)) = text;
  return bundle;
}

tock::Bundle bundle_of(const tock::ComponentType& type) {
  tock::Bundle bundle;
  bundle.add(type).value();
  return bundle;
}

}  // namespace

TEST_CASE("a component defined at run time is stored beside typed ones") {
  World world;
  const tock::ComponentType& type = world.define(note_spec()).value();
  const std::string text(GENERATE(3U, 300U), 'x');
  Entities entities;
  for (int i = 0; i < 50; ++i) entities.push_back(world.spawn(note(type, text + std::to_string(i))).value());
  world.insert(entities[0], Armor{1}).value();
  world.insert(entities[1], note(type, "new")).value();
  world.remove(entities[2], std::array{&type, &type}).value();

  CHECK(field<std::string>(type, world.find(entities[0], type), 1) == text + "0");
  CHECK(field<std::string>(type, world.find(entities[1], type), 1) == "new");
  CHECK(field<std::string>(type, world.find(entities[49], type), 1) == text + "49");
  CHECK(field<std::int16_t>(type, world.find(entities[49], type), 2) == 0);
  CHECK(code_of(world.edit(entities[2], type)) == ErrorCode::missing_component);
  static_cast<Armor*>(world.edit(entities[0], tock::type_of<Armor>).value())->value = 2;
  CHECK(world.find<Armor>(entities[0])->value == 2);
}

TEST_CASE("a bad definition or bundle is refused by name") {
  World world;
  CHECK(code_of(world.define({""})) == ErrorCode::invalid_argument);
  CHECK(code_of(world.define({"A", {{"", Kind::i32}}})) == ErrorCode::invalid_argument);
  CHECK(contains(world.define({"A", {{"x", Kind::i32}, {"x", Kind::f32}}}).error().message(),
                 "two fields are named \"x\""));
  CHECK(code_of(world.define({"A", {{"x", Kind::list}}})) == ErrorCode::invalid_argument);

  struct NoDefault {
    explicit NoDefault(int /*value*/) {}
  };
  tock::Bundle bundle = bundle_of(tock::type_of<Armor>);
  CHECK(code_of(bundle.add(tock::type_of<Armor>)) == ErrorCode::invalid_argument);
  CHECK(code_of(bundle.add(tock::type_of<NoDefault>)) == ErrorCode::invalid_argument);
  for (const tock::ComponentType* required :
       {&tock::type_of<NoDefault>, &tock::type_of<ChildOf>, &tock::type_of<tock::Children>}) {
    CHECK(code_of(world.require(tock::type_of<Armor>, std::array{&tock::type_of<Burn>, required})) ==
          ErrorCode::invalid_argument);
  }
  CHECK(world.find<Burn>(world.spawn(Armor{}).value()) == nullptr);
}

TEST_CASE("the type-erased interface cannot put a relation out of step") {
  World world;
  const Entity parent = world.spawn().value();
  const Entity child = world.spawn(ChildOf{parent}).value();
  CHECK(code_of(world.edit(child, tock::type_of<ChildOf>)) == ErrorCode::forbidden);
  CHECK(code_of(world.edit(parent, tock::type_of<tock::Children>)) == ErrorCode::forbidden);
  CHECK(code_of(world.remove(parent, std::array{&tock::type_of<tock::Children>})) == ErrorCode::forbidden);
  CHECK(code_of(tock::Bundle{}.add(tock::type_of<tock::Children>)) == ErrorCode::forbidden);
  CHECK(world.find(parent, tock::type_of<tock::Children>) == world.find<tock::Children>(parent));
}

TEST_CASE("a run-time component works only in its own world") {
  World home;
  World away;
  const tock::ComponentType& type = home.define(note_spec()).value();
  CHECK(code_of(away.spawn(note(type, "x"))) == ErrorCode::wrong_world);
}

TEST_CASE("a buffer with run-time components may outlive its world") {
  auto world = std::make_unique<World>();
  CommandBuffer buffer{*world};
  buffer.spawn(note(world->define(note_spec()).value(), std::string(100, 'x')));
  world.reset();
  World other;
  CHECK(codes_of(buffer.apply(other)) == Codes{ErrorCode::wrong_world});
  CHECK(buffer.size() == 1);
}

namespace {
struct Impostor {
  int value;
};
TOCK_NAMED_COMPONENT(Impostor, "Armor", value);
}  // namespace

TEST_CASE("two types with one name are an error") {
  World world;
  const Entity entity = world.spawn(Armor{1}).value();
  CHECK(code_of(world.spawn(Impostor{})) == ErrorCode::name_clash);
  CHECK(contains(world.insert(entity, Impostor{}).error().message(), "Impostor"));
  CHECK(code_of(world.get<Impostor>(entity)) == ErrorCode::name_clash);
  CHECK(code_of(world.each([](Impostor&) {})) == ErrorCode::name_clash);
  CHECK(code_of(world.define({"Armor"})) == ErrorCode::name_clash);
  Schedule schedule;
  schedule.each("pretend", [](Impostor&) {});
  CHECK(codes_of(schedule.run(world)) == Codes{ErrorCode::name_clash});
  CHECK(world.find<Impostor>(entity) == nullptr);
}

TEST_CASE("unnamed types that the compiler spells alike stay apart") {
  World world;
  const Entity entity = world.spawn().value();
  {
    struct Local {
      int value;
    };
    world.insert(entity, Local{1}).value();
  }
  struct Local {
    int value;
  };
  CHECK(world.find<Local>(entity) == nullptr);
  world.insert(entity, Local{2}).value();
  CHECK(world.components(entity).size() == 2);
}

TEST_CASE("a mirror's name is taken like a component's") {
  World world;
  world.spawn(ChildOf{world.spawn(Armor{}).value()}).value();
  CHECK(contains(world.define({"Children"}).error().message(), "the mirror of ChildOf"));
  for (const char* mirror : {"Children", "Armor", "Owns"}) {
    CHECK(code_of(tock::define_relation(world, {"Owns"}, {.mirror = mirror})) == ErrorCode::name_clash);
  }
  CHECK(tock::define_relation(world, {"Owns"}, {.mirror = "LikedBy"}));
  CHECK(code_of(world.spawn(Likes{})) == ErrorCode::name_clash);
}

}  // namespace test

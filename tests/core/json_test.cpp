#include "replay/specimen.hpp"
#include "support/brain.hpp"

#include <bit>

namespace test {
namespace {

using tock::from_json;
using tock::to_json;

template <class T>
void check_json(const T& value, const std::string& text) {
  CHECK(to_json(value) == text);
  CHECK(tock::stable_bytes(from_json<T>(text).value()) == tock::stable_bytes(value));
}

template <class T>
std::string json_fault(const std::string& text) {
  const tock::Result<T> result = from_json<T>(text);
  CHECK(code_of(result) == ErrorCode::invalid_argument);
  return result.error().detail;
}

TEST_CASE("every spelling of a JSON number gives the nearest float, and one out of range is refused") {
  CHECK(tock::from_json<float>("7.038531e-26").value() == 7.038531e-26F);
  CHECK(tock::from_json<float>("-0.0125E+2").value() == -1.25F);
  CHECK(tock::from_json<float>("1e-45").value() == 1e-45F);
  CHECK(tock::from_json<double>("12.5e-1").value() == 1.25);
  CHECK(tock::from_json<double>("0.0e-99999999999").value() == 0);
  for (const char* text : {"1e39", "1e-46", "1e-99999999999"}) CHECK_FALSE(tock::from_json<float>(text));
}

TEST_CASE("each kind of field has its form in JSON") {
  const Entity entity = tock::parse_entity("0:4@1");
  check_json(brain_about(entity),
             R"({"memory": {"": -2, "fear": 0.1}, "stances": {"0:4@1": "flee"}, "seen": [-1, 3], )"
             R"("order": {"Attack": {"target": "0:4@1"}}, "tile": [4, "0:4@1"], "note": [120, "hi", "0:4@1"], )"
             R"("tree": {"subject": "0:4@1", "children": [{"subject": null, "children": []}, )"
             R"({"subject": null, "children": [{"subject": "0:4@1", "children": []}]}]}})");
  check_json(specimen::sample(entity),
             "{\"flag\": true, \"tiny\": -3, \"small\": 65000, \"huge\": 18446744073709551615, \"real\": 0.1, "
             "\"pair\": [1.5, -2], \"words\": [\"\", \"tw\xc3\xb6\"], \"maybe\": \"0:4@1\"}");
  check_json(std::map<int, bool>{{1, true}}, "[[1, true]]");
  check_json(std::variant<std::monostate, int>{}, R"("none")");
  check_json(static_cast<Stance>(9), "9");
  check_json(std::numeric_limits<std::int64_t>::min(), "-9223372036854775808");
  check_json(std::string{"\"\\\n\x1b\0", 5}, R"("\"\\\n\u001b\u0000")");
  check_json(std::string{"a\xff"}, "[97, 255]");
  check_json(std::optional<Entity>{}, "null");
  check_json(std::optional{Entity{}}, "[null]");
  using Twice = std::optional<std::optional<Numbers>>;
  check_json(Twice{std::in_place}, "[null]");
  check_json(Twice{Numbers{1}}, "[[1]]");
  check_json(std::vector{-0.0F, std::numeric_limits<float>::infinity(), std::bit_cast<float>(0x7fc00000U),
                         std::bit_cast<float>(0xffc00001U)},
             R"([-0.0, "inf", "nan", "0xffc00001"])");
}

TEST_CASE("floats go through JSON bit for bit") {
  Random random{1};
  // The first is wrong if it is read as a double and then rounded.
  std::vector<float> floats{7.038531e-26F, 1e-45F, std::numeric_limits<float>::max()};
  std::vector<double> doubles{5e-324, std::numeric_limits<double>::max()};
  for (int i = 0; i < 5000; ++i) {
    floats.push_back(std::bit_cast<float>(static_cast<std::uint32_t>(random.bits())));
    doubles.push_back(std::bit_cast<double>(random.bits()));
  }
  check_json(floats, to_json(floats));
  check_json(doubles, to_json(doubles));
}

TEST_CASE("JSON may have comments, leave fields out, and list a struct's fields in order") {
  const auto place = from_json<tock::Transform>("\xef\xbb\xbf// a\r\n{\"translation\": [1/* b */, 2,3]}").value();
  CHECK(place.translation == tock::Vec3{1, 2, 3});
  CHECK(place.scale == tock::Vec3{1, 1, 1});
}

TEST_CASE("a mistake in JSON has its place and its cause") {
  CHECK(json_fault<Armor>("{\n  /* \xc3\xb6 */ \"valeu\": 1}") ==
        R"(line 2, column 11: Armor has no field "valeu". It has value)");
  CHECK(json_fault<Armor>(R"({"value": 1.5})") ==
        "line 1, column 11: Armor.value must be an integer from -2147483648 to 2147483647, and is 1.5");
  CHECK(json_fault<Brain>(R"({"seen": [1,2,"3"]})").starts_with("line 1, column 15: Brain.seen[2] must be an integer"));
  CHECK(contains(json_fault<Armor>(R"({"value": 1, "value": 2})"), R"(column 14: "value" is there twice)"));
  CHECK(contains(json_fault<Armor>(R"({"value": 1,})"), "column 13: this is not valid UTF-8 JSON: unexpected '}'"));
  CHECK(contains(json_fault<Armor>(std::string{"{}\0x", 4}), "zero byte"));
  for (const char* empty : {"", " ", "// later"}) CHECK(contains(json_fault<Armor>(empty), "unexpected end of input"));
  CHECK(contains(json_fault<double>("1e999"), "a number is too large"));
  CHECK(contains(json_fault<Armor>(std::string(100'000, '[')), "1024 levels"));
  CHECK(contains(json_fault<std::uint8_t>("256"), "from 0 to 255"));
  CHECK(contains(json_fault<std::uint64_t>("-1"), "from 0 to 18446744073709551615"));
  CHECK(contains(json_fault<float>("1e39"), "within the range"));
  CHECK(contains(json_fault<Stance>(R"("idel\u001b")"), "one of idle, attack, flee, and is \"idel\xef\xbf\xbd\""));
  CHECK(contains(json_fault<Brain>(R"({"seen": [1, 1]})"), "Brain.seen has a key twice"));
  CHECK(contains(json_fault<Brain>(R"({"order": {"Flee": {}}})"),
                 R"(has no alternative "Flee". It has none, Attack, 2)"));
  CHECK(contains(json_fault<Brain>(R"({"tile": [1]})"), "an array of 2"));
  CHECK(contains(json_fault<Attack>(R"({"target": "orc"})"), "an id looks like"));
}

TEST_CASE("a whole entity goes to JSON and back, also with types from run time") {
  World world;
  const tock::ComponentType& mana =
      world.define({"Mana", {{"now", tock::Kind::i32}, {"school", tock::Kind::string}}}).value();
  CHECK(world.find_type("Mana") == &mana);
  CHECK(world.find_type("Armor") == nullptr);
  const std::string text = R"({"Armor": {"value": 2}, "Mana": {"now": 5, "school": "fire"}, "Marker": {}})";
  CHECK(contains(from_json(world, text).error().detail, R"(column 2: the world knows no component "Armor")"));
  world.declare<Armor, Marker, Gold>().value();
  const Entity mage = world.spawn(from_json(world, text).value()).value();
  CHECK(to_json(world, mage).value() == text);
  from_json(*mana.value, R"({"now": 6})", world.edit(mage, mana).value()).value();
  CHECK(to_json(*mana.value, world.find(mage, mana)) == R"({"now": 6, "school": "fire"})");
  CHECK(code_of(from_json(world, R"({"Gold": {}})")) == ErrorCode::forbidden);
  CHECK(code_of(to_json(world, Entity{})) == ErrorCode::stale_entity);
}

}  // namespace
}  // namespace test

#include "support/common.hpp"

#include "script/mistake.hpp"
#include "script/result.hpp"

#include <sstream>

namespace test {
namespace {

using tock::script::Json;

Json result(const std::string& text) {
  std::istringstream input{text};
  return tock::script::result_of(tock::script::Script{input});
}

std::string tree(const std::string& text) {
  std::istringstream input{text};
  std::ostringstream out;
  tock::script::print_tree(tock::script::Script{input}, out);
  return out.str();
}

std::string mistake(const std::string& text) {
  try {
    result(text);
  } catch (const tock::script::Mistake& found) {
    return std::to_string(found.line()) + ": " + found.what();
  }
  return "no mistake";
}

}  // namespace

TEST_CASE("a script's values survive the round trip, and missing fields are zero") {
  const Json entities = result(R"(
    {"component": "All", "fields": {"a": "i32", "b": "u32", "c": "i64", "d": "u64", "e": "f32", "f": "f64", "g": "bool", "h": "string", "i": "entity"}}
    {"spawn": "zero", "with": {"All": {}}}
    {"spawn": "größe", "with": {"All": {"a": -2147483648, "b": 4294967295, "c": -9223372036854775808, "d": 18446744073709551615, "e": 0.1, "f": 3, "g": true, "h": "a\u0000\"b", "i": "zero"}}}
  )")["entities"];
  CHECK(entities["zero"]["All"].dump() == R"({"a":0,"b":0,"c":0,"d":0,"e":0.0,"f":0.0,"g":false,"h":"","i":null})");
  CHECK(
      entities["größe"]["All"].dump() ==
      R"({"a":-2147483648,"b":4294967295,"c":-9223372036854775808,"d":18446744073709551615,"e":0.1,"f":3.0,"g":true,"h":"a\u0000\"b","i":"zero"})");
}

TEST_CASE("a script's hooks, traces and rejections carry their lines") {
  const Json out =
      result(R"({"on": "remove", "component": "Guards", "do": [{"despawn": "$self"}, {"insert": "late", "with": {}}]}
    {"trace": ["Guards", "Guards"]}
    {"relation": "Guards", "mirror": "GuardedBy", "shape": "one_to_one", "requires": ["Alert"]}
    {"component": "Alert"}

    {"spawn": "gate"}
    {"spawn": "ann", "with": {"Guards": {"target": "gate"}}}
    {"spawn": "bob", "with": {"Guards": {"target": "gate"}}}
    {"apply": true}
    {"spawn": "late", "with": {"ChildOf": {"target": "ann"}}})");
  CHECK(out["entities"].dump() == R"({"bob":{"Alert":{},"Guards":{"target":"gate"}},"gate":{"GuardedBy":["bob"]}})");
  CHECK(out["rejected"].dump() == R"([{"code":"stale_entity","line":1},{"code":"dead_target","line":10}])");
  CHECK(out["hooks"].size() == 6);
  CHECK(out["hooks"][3].dump() == R"(["remove","Guards","ann"])");
}

TEST_CASE("a script's transforms propagate") {
  const Json out = result(R"({"use": "transforms"}
    {"spawn": "a", "with": {"Transform": {"scale": [2, 2, 2]}}}
    {"spawn": "b", "with": {"Transform": {"translation": [1, 2, 3]}, "ChildOf": {"target": "a"}}}
    {"spawn": "c", "with": {"GlobalTransform": {}}})");
  CHECK(out["entities"]["b"]["GlobalTransform"]["matrix"] == Json({2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 2, 4, 6, 1}));
  CHECK(out["entities"]["b"]["Transform"]["rotation"] == Json({0, 0, 0, 1}));
  CHECK(out["broken"] == Json::array({"c"}));
}

TEST_CASE("a byte-order mark, CRLF, blank lines and lines of any length are fine") {
  CHECK(result("")["entities"].empty());
  CHECK(result("\xef\xbb\xbf\r\n \t\r\n{\"spawn\": \"a\"}\r\n\r\n")["entities"].size() == 1);
  for (std::size_t length = 4075; length < 4090; ++length) {
    const std::string line = R"({"spawn":")" + std::string(length, 'x') + "\"}";
    CHECK(result(line)["entities"].size() == 1);
    CHECK(mistake(line + '\n' + line).starts_with("2: "));
  }
}

TEST_CASE("a mistake names its line and its cause") {
  const std::string header = R"({"component": "H", "fields": {"n": "i32", "u": "u64", "f": "f32", "e": "entity"}})"
                             "\n";
  const auto [text, expected] = GENERATE(table<std::string, std::string>({
      {R"({"spawn": "a")", "2: broken JSON at column"},
      {R"({"spawn": "a"} {"spawn": "b"})", "2: broken JSON"},
      {"{\"spawn\": \"\xe9\"}", "2: broken JSON"},
      {std::string{"{\"spawn\": \"a\"}\0junk", 19}, "2: this is not UTF-8"},
      {std::string(1000, '['), "2: nested more than 16 deep"},
      {"[]", "2: a line must be an object, not a list"},
      {R"({"spwan": "a"})", "2: unknown key \"spwan\""},
      {R"({"spawn": "a", "width": {}})", "2: unknown key \"width\""},
      {R"({"spawn": "a", "spawn": "b"})", "2: the key \"spawn\" is given twice"},
      {R"({"spawn": 3})", "2: \"spawn\" must be a string, not 3"},
      {R"({"spawn": "$self"})", "2: \"$self\" stands for"},
      {R"({"despawn": "\u001b[2J"})", R"(2: unknown name "\u001b[2J")"},
      {R"({"spawn": "a", "with": {"X": {}}})", "2: unknown component \"X\""},
      {R"({"spawn": "a", "with": {"H": {"x": 1}}})", R"(2: "H" has no field "x")"},
      {R"({"spawn": "a", "with": {"H": {"n": 2147483648}}})", R"(2: field "n" of "H": it must be an integer from)"},
      {R"({"spawn": "a", "with": {"H": {"n": 1.5}}})", R"(2: field "n")"},
      {R"({"spawn": "a", "with": {"H": {"u": -1}}})", R"(2: field "u")"},
      {R"({"spawn": "a", "with": {"H": {"u": 18446744073709551616}}})", R"(2: field "u")"},
      {R"({"spawn": "a", "with": {"H": {"f": 1e39}}})", R"(2: field "f")"},
      {R"({"spawn": "a", "with": {"H": {"f": 1e999}}})", "2: broken JSON: number overflow"},
      {R"({"spawn": "a", "with": {"H": {"e": "a"}}})", R"(2: field "e" of "H": unknown name "a")"},
      {R"({"spawn": "a", "with": {"ChildOf": {}}})", "2: the relation \"ChildOf\" needs a target"},
      {R"({"spawn": "a", "with": {"Children": []}})", "2: \"Children\" is a mirror"},
      {R"({"apply": false})", "2: \"apply\" must be true"},
      {"{\"spawn\": \"a\"}\n\n{\"component\": \"B\"}", "4: a declaration must come before"},
      {R"({"component": "H"})", "2: \"H\" is declared twice"},
      {R"({"component": "B", "fields": {"x": "int"}})", "2: unknown field type \"int\""},
      {R"({"component": "B", "requires": ["ChildOf"]})", "2: \"ChildOf\": nothing may require a relation"},
      {R"({"relation": "R", "mirror": "R"})", "2: \"R\" is declared twice"},
      {R"({"relation": "R"})", "2: the key \"mirror\" is missing"},
      {R"({"relation": "R", "mirror": "M", "fields": {"target": "i32"}})", R"(2: "R": two fields are named "target")"},
      {R"({"on": "touch", "component": "H", "do": []})", "2: \"on\" must be add, insert"},
      {R"({"on": "add", "component": "H", "do": [{"spawn": "x"}]})", "2: a hook can only insert"},
      {R"({"on": "add", "component": "H", "do": [3]})", "2: a hook can only insert"},
      {"{\"on\": \"add\", \"component\": \"H\", \"do\": [{\"despawn\": \"x\"}]}\n{\"spawn\": \"a\"}",
       "2: unknown name \"x\""},
  }));
  CHECK(mistake(header + text).substr(0, expected.size()) == expected);
}

TEST_CASE("an endless line is refused") {
  CHECK(mistake(std::string(tock::script::LineReader::max_line_bytes + 1, ' ')) == "1: the line is longer than 16 MiB");
}

TEST_CASE("the tree shows the hierarchy, and names stay text") {
  CHECK(tree(R"({"component": "Hull", "fields": {"hp": "i32"}}
    {"spawn": "fleet"}
    {"spawn": "ship", "with": {"ChildOf": {"target": "fleet"}, "Hull": {"hp": 3}}}
    {"spawn": "gun\u001b\n", "with": {"ChildOf": {"target": "ship"}}}
    {"spawn": "tug", "with": {"ChildOf": {"target": "fleet"}}}
    {"insert": "fleet", "with": {"ChildOf": {"target": "tug"}}})") ==
        "fleet\n"
        "├─ ship  Hull {\"hp\":3}\n"
        "│  └─ gun\\u001b\\u000a\n"
        "└─ tug\n"
        "\nRejected:\n"
        "  line 6: cycle: fleet, ChildOf, target tug\n");
}

TEST_CASE("the tree of a long chain stays narrow") {
  std::string text = R"({"spawn": "0"})";
  for (int i = 1; i < 2000; ++i) {
    text += "\n{\"spawn\": \"" + std::to_string(i) + R"(", "with": {"ChildOf": {"target": ")" + std::to_string(i - 1) +
            "\"}}}";
  }
  const std::string printed = tree(text);
  CHECK(printed.ends_with("└─ (depth 1999) 1999\n"));
  CHECK(printed.size() < std::size_t{2000} * 130);
}

}  // namespace test

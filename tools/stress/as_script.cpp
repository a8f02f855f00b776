#include "describe.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace tock::stress {
namespace {

/// Its names are all of the harness's own making, so none needs escaping.
class ScriptWriter {
 public:
  explicit ScriptWriter(const Scenario& scenario) : scenario_{scenario} {
    for (const Command& command : scenario.commands) {
      if (command.verb == Verb::spawn) spawned_.insert(command.entity);
    }
  }

  std::optional<std::string> write() {
    std::vector<std::string> traced;
    const TypeSet used = types_in_use(scenario_);
    for (Type type = 0; type < scenario_.types.size(); ++type) {
      if ((used & set_of(type)) != 0) traced.push_back(declare(scenario_.types[type]));
    }
    text_ += fmt::format("{{\"trace\": [{}]}}\n", fmt::join(traced, ", "));
    for (const Rule& rule : scenario_.rules) add_rule(rule);
    for (const Command& command : scenario_.commands) text_ += line_of(command) + '\n';
    if (!can_be_said_ || scenario_.stirs || scenario_.transforms || overflows()) return std::nullopt;
    return std::move(text_);
  }

 private:
  /// A script has the usual budget.
  [[nodiscard]] bool overflows() const {
    Model model{scenario_};
    for (std::uint32_t tick = 0; tick < scenario_.ticks; ++tick) {
      model.play_tick(scenario_.commands_in(tick));
      if (std::ranges::count(model.trace, What::hook_overflow, &Happening::what) != 0) return true;
    }
    return false;
  }

  /// Returns its name in quotes.
  std::string declare(const TypeSpec& spec) {
    std::vector<std::string> required;
    required.reserve(spec.required.size());
    for (const Type type : spec.required) required.push_back('"' + scenario_.types[type].name + '"');
    std::string options = spec.has_number ? R"(, "fields": {"number": "u32"})" : "";
    if (spec.sparse) options += R"(, "sparse": true)";
    if (!required.empty()) options += fmt::format(R"(, "requires": [{}])", fmt::join(required, ", "));
    if (spec.name == "ChildOf") {
      can_be_said_ = can_be_said_ && required.empty();
    } else if (spec.relation) {
      text_ +=
          fmt::format(R"({{"relation": "{0}", "mirror": "{0}Mirror", "linked_spawn": {1}, "exclusive": {2}, )"
                      R"("acyclic": {3}, "shape": "one_to_{4}"{5}}})"
                      "\n",
                      spec.name, spec.linked, spec.exclusive, spec.acyclic, spec.one_to_one ? "one" : "many", options);
    } else {
      text_ += fmt::format("{{\"component\": \"{}\"{}}}\n", spec.name, options);
    }
    return '"' + spec.name + '"';
  }

  void add_rule(const Rule& rule) {
    std::vector<std::string> lines;
    lines.reserve(rule.commands.size());
    for (const Command& command : rule.commands) lines.push_back(line_of(command));
    can_be_said_ = can_be_said_ && rule.every == 1;
    text_ += fmt::format(R"({{"on": "{}", "component": "{}", "do": [{}]}})"
                         "\n",
                         what_names[static_cast<std::size_t>(rule.event)], scenario_.types[rule.type].name,
                         fmt::join(lines, ", "));
  }

  [[nodiscard]] std::string reference(Name name) const {
    return name == hooks_own || spawned_.contains(name) ? '"' + name_text(name) + '"' : "null";
  }

  std::string line_of(const Command& command) {
    const std::string entity = reference(command.entity);
    can_be_said_ = can_be_said_ && entity != "null" && command.only_if_alive == nobody &&
                   command.verb <= Verb::despawn && command.verb != Verb::insert_if_absent;
    std::vector<std::string> parts;
    for (const Value& value : command.values) {
      const TypeSpec& spec = scenario_.types[value.type];
      std::vector<std::string> fields;
      if (spec.relation) fields.push_back("\"target\": " + reference(value.target));
      if (spec.has_number) fields.push_back(fmt::format("\"number\": {}", value.number));
      parts.push_back('"' + spec.name +
                      (command.verb == Verb::remove ? "\"" : fmt::format("\": {{{}}}", fmt::join(fields, ", "))));
    }
    const std::string head = fmt::format("{{\"{}\": {}", verb_names[static_cast<std::size_t>(command.verb)], entity);
    if (command.verb == Verb::despawn) return head + '}';
    if (command.verb == Verb::remove) return fmt::format("{}, \"components\": [{}]}}", head, fmt::join(parts, ", "));
    return fmt::format("{}, \"with\": {{{}}}}}", head, fmt::join(parts, ", "));
  }

  const Scenario& scenario_;
  std::set<Name> spawned_;
  std::string text_;
  bool can_be_said_ = true;
};

}  // namespace

std::optional<std::string> as_script(const Scenario& scenario) { return ScriptWriter{scenario}.write(); }

}  // namespace tock::stress

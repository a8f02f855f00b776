#include "describe.hpp"

#include <tock/core/entity.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace tock::stress {
namespace {

std::string value_text(const Scenario& scenario, const Value& value) {
  const TypeSpec& spec = scenario.types[value.type];
  return spec.name + (value.number != 0 ? fmt::format("={}", value.number) : "") +
         (spec.relation ? "->" + name_text(value.target) : "");
}

std::string record_text(const Scenario& scenario, const State& state, Name name) {
  constexpr std::size_t most_sources = 20;
  if (!state.contains(name)) return "dead";
  std::string text = "alive";
  for (const auto& [type, value] : state.at(name).components) text += ' ' + value_text(scenario, value);
  for (const auto& [type, sources] : state.at(name).sources) {
    text += ", " + scenario.types[type].name + " of";
    for (const Name source : std::span{sources}.first(std::min(sources.size(), most_sources)))
      text += ' ' + name_text(source);
    if (sources.size() > most_sources) text += " ...";
  }
  return text;
}

std::string happening_text(const Scenario& scenario, const Trace& trace, std::size_t index) {
  if (index == trace.size()) return "nothing";
  constexpr std::array causes{"command", "cascade", "dead target", "displacement"};
  const auto& [what, entity, target, type, number, why, from_hook] = trace[index];
  const bool names_type = what != What::stale_entity && what != What::hook_overflow && type < scenario.types.size();
  return fmt::format("{}{} on {} (target {}, {})", what_names[static_cast<std::size_t>(what)],
                     names_type ? " of " + scenario.types[type].name : "", to_string(Entity::from_bits(entity)),
                     to_string(Entity::from_bits(target)),
                     is_hook(what) ? fmt::format("number {}, by {}", number, causes[static_cast<std::size_t>(why)])
                                   : fmt::format("author {}{}", number, from_hook ? ", from a hook" : ""));
}

std::string command_text(const Scenario& scenario, const Command& command) {
  std::string text{verb_names[static_cast<std::size_t>(command.verb)]};
  if (command.verb != Verb::spawn || command.entity != nobody) text += ' ' + name_text(command.entity);
  for (const Value& value : command.values)
    text += ' ' + (command.verb == Verb::remove ? scenario.types[value.type].name : value_text(scenario, value));
  if (command.verb == Verb::place_before) text += ' ' + name_text(command.sibling);
  if (command.only_if_alive != nobody) text += " if " + name_text(command.only_if_alive) + " is alive";
  return command.typed || command.values.empty() ? text : text + " (type-erased)";
}

std::string type_text(const Scenario& scenario, const TypeSpec& spec) {
  const std::array<std::pair<bool, const char*>, 7> traits{{{!spec.compiled, "defined at run time"},
                                                            {spec.sparse, "sparse"},
                                                            {spec.indexed, "indexed"},
                                                            {spec.linked, "linked"},
                                                            {!spec.exclusive, "not exclusive"},
                                                            {spec.acyclic, "acyclic"},
                                                            {spec.one_to_one, "one-to-one"}}};
  std::string text = (spec.relation ? "relation " : "component ") + spec.name;
  for (const auto& [holds, trait] : traits) text += holds ? std::string{", "} + trait : "";
  for (const Type required : spec.required) text += ", requires " + scenario.types[required].name;
  return text;
}

}  // namespace

std::string name_text(Name name) {
  if (name < first_name) return name == nobody ? "null" : "$self";
  return name < first_hook_born ? fmt::format("e{}", name) : fmt::format("h{}", name - first_hook_born);
}

std::string describe_difference(const Scenario& scenario, const State& expected, const State& actual) {
  const auto [one, other] = std::ranges::mismatch(expected, actual);
  const Name name =
      std::min(one != expected.end() ? one->first : ~nobody, other != actual.end() ? other->first : ~nobody);
  return fmt::format("{} should be {}, and is {}", name_text(name), record_text(scenario, expected, name),
                     record_text(scenario, actual, name));
}

std::string describe_difference(const Scenario& scenario, const Rows& expected, const Rows& actual) {
  const auto [model, engine] = std::ranges::mismatch(expected, actual);
  if (model == expected.end() || engine == actual.end() || model->first != engine->first ||
      model->second.size() != engine->second.size()) {
    return "the tables are not those of the model";
  }
  std::vector<std::string_view> types;
  for (Type type = 0; type < scenario.types.size(); ++type) {
    if ((model->first & set_of(type)) != 0) types.emplace_back(scenario.types[type].name);
  }
  const auto [wanted, found] = std::ranges::mismatch(model->second, engine->second);
  return fmt::format("row {} of [{}] is {} in the model, and {} in the engine", wanted - model->second.begin(),
                     fmt::join(types, ", "), name_text(*wanted), name_text(*found));
}

std::string describe_difference(const Scenario& scenario, const Trace& expected, const Trace& actual) {
  const auto index = static_cast<std::size_t>(std::ranges::mismatch(expected, actual).in1 - expected.begin());
  return fmt::format("hook call or rejection {} should be {}, and is {}", index + 1,
                     happening_text(scenario, expected, index), happening_text(scenario, actual, index));
}

TypeSet types_in_use(const Scenario& scenario) {
  TypeSet used = 0;
  const auto add = [&used](const std::vector<Command>& commands) {
    for (const Command& command : commands) {
      for (const Value& value : command.values) used |= set_of(value.type);
    }
  };
  add(scenario.commands);
  for (const Rule& rule : scenario.rules) {
    add(rule.commands);
    used |= set_of(rule.type);
  }
  for (TypeSet before = 0; std::exchange(before, used) != used;) {
    for (Type type = 0; type < scenario.types.size(); ++type) {
      for (const Type required : scenario.types[type].required)
        used |= (used & set_of(type)) != 0 ? set_of(required) : 0;
    }
  }
  return used;
}

std::string describe(const Scenario& scenario) {
  constexpr std::array ways{"buffer", "promise", "per-entity system", "parallel loop", "whole system", "direct calls"};
  std::string text;
  const TypeSet used = types_in_use(scenario);
  for (Type type = 0; type < scenario.types.size(); ++type) {
    if ((used & set_of(type)) != 0) text += type_text(scenario, scenario.types[type]) + '\n';
  }
  if (scenario.stirs) text += "a system adds one to each Amber\n";
  if (scenario.transforms) text += "transforms are on\n";
  if (!scenario.rules.empty())
    text += fmt::format("hooks may run {} commands, and {} for each entity\n", scenario.hook_budget,
                        scenario.hook_budget_per_entity);
  for (const Rule& rule : scenario.rules) {
    text += fmt::format("on {} of {}{}:\n", what_names[static_cast<std::size_t>(rule.event)],
                        scenario.types[rule.type].name,
                        rule.every != 1 ? fmt::format(", if {} divides it", rule.every) : "");
    for (const Command& command : rule.commands) text += "  " + command_text(scenario, command) + '\n';
  }
  const Slot* slot = nullptr;
  for (const Command& command : scenario.commands) {
    const Author& author = scenario.authors[command.slot.author];
    if (slot == nullptr || *slot != command.slot) {
      text += fmt::format("tick {}, stage {}, author {} ({}){}:\n", command.slot.tick, author.stage,
                          command.slot.author, ways[static_cast<std::size_t>(author.way)],
                          author.has_lanes() ? fmt::format(", row {} of {} with a grain of {}", command.slot.actor,
                                                           scenario.actors, author.grain)
                                             : "");
    }
    slot = &command.slot;
    text += "  " + command_text(scenario, command) + '\n';
  }
  return text;
}

}  // namespace tock::stress

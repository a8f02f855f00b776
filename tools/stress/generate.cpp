#include "generate.hpp"

#include "catalogue.hpp"

#include <algorithm>
#include <bit>
#include <string>

namespace tock::stress {
namespace {

void add_types(Scenario& scenario, Dice& dice) {
  for (const CompiledType& compiled : compiled_types()) scenario.types.push_back(compiled.spec);
  for (std::uint32_t left = dice.below(7); left != 0; --left) {
    TypeSpec spec{.name = {static_cast<char>('A' + dice.below(20)), static_cast<char>('0' + left)},
                  .sparse = dice.one_in(3),
                  .has_number = !dice.one_in(4),
                  .relation = dice.one_in(2)};
    spec.has_text = spec.has_number && dice.one_in(3);
    spec.linked = spec.relation && dice.one_in(2);
    spec.exclusive = !spec.relation || !dice.one_in(3);
    spec.acyclic = spec.relation && dice.one_in(2);
    spec.one_to_one = spec.relation && dice.one_in(3);
    scenario.types.push_back(std::move(spec));
  }
  std::ranges::sort(scenario.types, {}, &TypeSpec::name);

  for (std::uint32_t left = dice.one_in(2) ? dice.below(14) : 0; left != 0; --left) {
    const Type required = dice.below(scenario.types.size());
    TypeSpec& requirer = scenario.types[dice.below(scenario.types.size())];
    if (!scenario.types[required].relation && !scenario.types[required].indexed) requirer.required.push_back(required);
  }
}

Palette palette_for(const Scenario& scenario, Dice& dice) {
  Palette palette{.bundles = {},
                  .relations = {},
                  .verbs = {Verb::spawn, Verb::insert, Verb::remove, Verb::despawn},
                  .erased_in_eight = dice.one_in(3) ? dice.below(9) : 0};
  TypeSet used = dice.one_in(3) ? 0 : set_of(scenario.type_named("ChildOf"));
  for (std::uint32_t left = 1 + dice.up_to(12); left != 0; --left)
    used |= palette.bundles.emplace_back(dice.pick(typed_bundles()).set_in(scenario));
  for (Type type = 0; type < scenario.types.size(); ++type) {
    if (scenario.types[type].compiled || dice.one_in(2)) continue;
    used |= palette.bundles.emplace_back(set_of(type) | (dice.one_in(2) ? dice.pick(palette.bundles) : 0));
  }
  for (Type type = 0; type < scenario.types.size(); ++type) {
    if ((used & set_of(type)) != 0 && scenario.types[type].relation) palette.relations.push_back(type);
  }
  if (palette.relations.empty()) palette.relations.push_back(scenario.type_named("ChildOf"));
  for (std::uint32_t left = dice.below(12); left != 0; --left)
    palette.verbs.push_back(static_cast<Verb>(dice.below(dice.one_in(3) ? verb_names.size() : 4)));
  return palette;
}

void add_rules(Scenario& scenario, const Palette& palette, Dice& dice) {
  const auto somebody = [&dice] { return dice.one_in(3) ? first_name + dice.below(30) : hooks_own; };
  bool spawns = false;
  for (std::uint32_t left = dice.one_in(2) ? dice.up_to(6) : 0; left != 0; --left) {
    const std::vector<Value> watched = palette.command(Verb::remove, dice.pick(palette.bundles), scenario, dice).values;
    Rule rule{static_cast<What>(dice.below(5)),
              watched.empty() ? dice.pick(palette.relations) : dice.pick(watched).type, dice.up_to(8)};
    for (std::uint32_t commands = dice.up_to(3); commands != 0; --commands) {
      const Verb verb = dice.pick(palette.verbs);
      Command& command = rule.commands.emplace_back(palette.command(verb, dice.pick(palette.bundles), scenario, dice));
      command.entity = verb == Verb::spawn ? nobody : somebody();
      if (verb == Verb::place_before) command.sibling = somebody();
      for (Value& value : command.values) value.target = scenario.types[value.type].relation ? somebody() : nobody;
      spawns = spawns || verb == Verb::spawn;
    }
    scenario.rules.push_back(std::move(rule));
  }
  scenario.hook_budget = dice.up_to(64) - 1;
  // With both, the population could double at every command.
  scenario.hook_budget_per_entity = !spawns && dice.one_in(4) ? 1 : 0;
}

void add_authors(Scenario& scenario, Dice& dice) {
  using Way = Author::Way;
  scenario.actors = dice.up_to(200);
  scenario.authors = {{Way::buffer, 0}, {Way::promise, 1}};
  std::uint32_t stage = first_system;
  for (std::uint32_t left = 1 + dice.below(5); left != 0; --left) {
    const Way way = dice.pick(
        std::array{Way::per_entity, Way::per_entity, Way::per_entity, Way::parallel_loop, Way::whole, Way::direct});
    if (way == Way::direct || scenario.authors.back().way == Way::direct || dice.one_in(5)) ++stage;
    scenario.authors.push_back({way, stage, dice.up_to(16)});
  }
}

}  // namespace

Command Palette::command(Verb verb, TypeSet types, const Scenario& scenario, Dice& dice) const {
  Command made{.verb = verb, .typed = dice.below(8) >= erased_in_eight};
  for (; verb <= Verb::remove && types != 0; types &= types - 1) {
    const auto type = static_cast<Type>(std::countr_zero(types));
    made.values.push_back({type, verb != Verb::remove && scenario.types[type].has_number ? dice.up_to(1000) : 0});
  }
  return made;
}

Scenario generate(std::uint64_t seed) {
  Dice dice{seed};
  Scenario scenario;
  scenario.seed = seed;
  add_types(scenario, dice);
  const Palette palette = palette_for(scenario, dice);
  add_rules(scenario, palette, dice);
  add_authors(scenario, dice);
  scenario.stirs = dice.one_in(2);
  scenario.transforms = dice.one_in(4);
  add_workload(scenario, palette, dice);
  return scenario;
}

}  // namespace tock::stress

#include "cast.hpp"

#include "allocation_fault.hpp"
#include "components.hpp"
#include "core_engine.hpp"
#include "finding.hpp"

#include <algorithm>
#include <cstring>
#include <unordered_map>

namespace tock::stress {
namespace {

const ComponentType& define_type(const TypeSpec& spec, World& world) {
  if (spec.compiled)
    return *std::ranges::find(compiled_types(), spec.name, [](const CompiledType& each) {
              return each.spec.name;
            })->type;
  ComponentSpec made{.name = spec.name, .sparse = spec.sparse};
  if (spec.has_number) made.fields.push_back({"number", Kind::u32});
  if (spec.has_text) made.fields.push_back({"text", Kind::string});
  if (!spec.relation) return world.define(made).value();
  const std::string mirror = spec.name + "Mirror";
  return define_relation(world, made, {mirror, spec.linked, spec.exclusive, spec.acyclic, spec.one_to_one}).value();
}

/// Some fit inside a string, and some do not.
std::size_t text_length(std::uint32_t number) noexcept { return number % 32; }
char text_letter(std::uint32_t number) noexcept { return static_cast<char>('a' + number % 26); }

template <class T>
T& member(const void* value, const Field& field) noexcept {
  return *reinterpret_cast<T*>(static_cast<std::byte*>(const_cast<void*>(value)) + field.offset);
}

std::span<std::uint32_t> echo_in(const void* value, const Field* echo) noexcept {
  return echo != nullptr ? std::span{&member<std::uint32_t>(value, *echo), echo->type->count}
                         : std::span<std::uint32_t>{};
}

/// Hooks may name a direct spawn before its call returns.
Entity next_direct_id(const World& world) {
  const detail::Engine& engine = detail::Engine::of(world);
  detail::Epoch epoch = engine.epoch;
  epoch.rewind_if_sparse(engine.directory);
  return epoch.next_id(engine.directory);
}

}  // namespace

Cast::Cast(const Scenario& scenario, World& world) : scenario_{&scenario} {
  ids.named.resize(scenario.end_of_names);
  for (const TypeSpec& spec : scenario.types) {
    const ComponentType& defined = define_type(spec, world);
    const auto field = [fields = defined.value->fields](std::string_view name) {
      const auto found = std::ranges::find(fields, name, &Field::name);
      return found != fields.end() ? &*found : nullptr;
    };
    layouts_.push_back({&defined, field("number"), field("target"), field("text"), field("echo")});
  }
  for (Type each = 0; each < layouts_.size(); ++each) {
    for (const Type required : scenario.types[each].required)
      world.require(type(each), std::array{&type(required)}).value();
  }
  add_index<Lapis>(world).value();
  for (const TypedBundle& bundle : typed_bundles()) bundles_[bundle.set_in(scenario)] = &bundle;
}

void Cast::fill(const Value& value, Entity own, void* into) const {
  const auto& [type, number, target, text, echo] = layouts_[value.type];
  if (number != nullptr) member<std::uint32_t>(into, *number) = value.number;
  if (target != nullptr) member<Entity>(into, *target) = id(value.target, own);
  if (text != nullptr) member<std::string>(into, *text).assign(text_length(value.number), text_letter(value.number));
  std::ranges::fill(echo_in(into, echo), value.number);
}

std::pair<std::uint32_t, Entity> Cast::read(Type type, const void* value) const {
  const auto& [described, number, target, text, echo] = layouts_[type];
  expect(value != nullptr, "a value is missing");
  expect(reinterpret_cast<std::uintptr_t>(value) % described->lifetime.alignment == 0, "a value is not aligned");
  const std::uint32_t read = number != nullptr ? member<std::uint32_t>(value, *number) : 0;
  bool is_whole = std::ranges::all_of(echo_in(value, echo), [read](std::uint32_t each) { return each == read; });
  if (text != nullptr) {
    const std::string& letters = member<std::string>(value, *text);
    is_whole = is_whole && letters.size() == text_length(read) &&
               letters.find_first_not_of(text_letter(read)) == std::string::npos;
  }
  expect(is_whole, "a value is torn");
  return {read, target != nullptr ? member<Entity>(value, *target) : Entity{}};
}

Bundle Cast::bundle_of(const Command& command, Entity own) const {
  // Or most faults would strike here.
  const AllocationFault::Truce truce{command.entity % 16 != 0};
  Bundle bundle;
  for (const Value& value : command.values) fill(value, own, bundle.add(type(value.type)).value());
  return bundle;
}

template <class To>
auto Cast::change(const Command& command, To& to, Entity own) const {
  const Entity entity = id(command.entity, own);
  std::array<const ComponentType*, 32> removed{};
  switch (command.verb) {
    case Verb::insert: return to.insert(entity, bundle_of(command, own));
    case Verb::insert_if_absent: return to.insert_if_absent(entity, bundle_of(command, own));
    case Verb::remove:
      std::ranges::transform(command.values, removed.begin(), [this](const Value& value) { return &type(value.type); });
      return to.remove(entity, std::span{removed}.first(command.values.size()));
    case Verb::place_before: return place_before(to, entity, id(command.sibling, own));
    case Verb::despawn_children: return despawn_sources(to, entity);
    default: return to.despawn(entity);
  }
}

Entity Cast::record_values(const Command& command, Commands& commands, Entity own) const {
  TypeSet types = 0;
  for (const Value& value : command.values) types |= set_of(value.type);
  if (const auto typed = bundles_.find(types);
      command.typed && command.verb <= Verb::remove && typed != bundles_.end()) {
    const auto fill_one = [&](const ComponentType& wanted, void* into) {
      fill(*std::ranges::find(command.values, &wanted, [this](const Value& value) { return &type(value.type); }), own,
           into);
    };
    return typed->second->record(commands, command.verb, id(command.entity, own), std::cref(fill_one));
  }
  if (command.verb == Verb::spawn) return commands.spawn(bundle_of(command, own));
  change(command, commands, own);
  return {};
}

void Cast::record(const Command& command, Commands& commands, Entity own) {
  Entity spawned;
  const auto act = [&] { spawned = record_values(command, commands, own); };
  const Entity condition = id(command.only_if_alive, own);
  if (condition) {
    commands.only_if({alive(condition)}, act);
  } else {
    act();
  }
  if (command.verb != Verb::spawn) return;
  const AllocationFault::Truce truce;
  (own ? ids.hook_born.emplace_back() : ids.named[command.entity]) = spawned;
}

Result<void> Cast::call(const Command& command, World& world) {
  if (command.verb != Verb::spawn) return change(command, world, {});
  Bundle bundle = bundle_of(command, {});
  ids.named[command.entity] = next_direct_id(world);
  return world.spawn(std::move(bundle)).transform([&](Entity spawned) {
    expect(spawned == ids[command.entity], "a direct spawn has not taken the next id");
  });
}

std::unordered_map<Entity, Name> Cast::living_names(const World& world) const {
  std::unordered_map<Entity, Name> names;
  const auto add_names = [&](const std::vector<Entity>& list, Name first) {
    for (Name index = 0; index < list.size(); ++index) {
      if (world.alive(list[index])) expect(names.emplace(list[index], first + index).second, "an id was issued twice");
    }
  };
  add_names(ids.named, 0);
  add_names(ids.hook_born, first_hook_born);
  return names;
}

State Cast::observe(const World& world) const {
  const std::unordered_map<Entity, Name> names = living_names(world);
  const auto name_of = [&](Entity entity) {
    const auto found = names.find(entity);
    expect(!entity || found != names.end(), "the world has an entity that nobody spawned, or names a dead one");
    return entity ? found->second : nobody;
  };

  State state;
  const auto add_record = [&](Entity entity, Without<Extra> /*modelled*/) {
    Record& record = state[name_of(entity)];
    for (Type each = 0; each < layouts_.size(); ++each) {
      if (const void* const value = world.find(entity, type(each))) {
        const auto [number, target] = read(each, value);
        record.components[each] = {each, number, name_of(target)};
      }
      if (!scenario_->types[each].relation) continue;
      for (const Entity source : sources(world, type(each), entity)) record.sources[each].push_back(name_of(source));
    }
  };
  world.each(add_record).value();
  expect(state.size() == names.size(), "iteration misses a living entity");
  return state;
}

Rows Cast::observe_rows(const World& world) const {
  const std::unordered_map<Entity, Name> names = living_names(world);
  Rows rows;
  const auto add_row = [&](Entity entity, Without<Extra> /*modelled*/) {
    TypeSet table = world.has<Transform>(entity) ? transform_types : 0;
    for (Type each = 0; each < layouts_.size(); ++each) {
      if (!scenario_->types[each].sparse && world.find(entity, type(each)) != nullptr) table |= set_of(each);
    }
    rows[table].push_back(names.at(entity));
  };
  world.each(add_row).value();

  const detail::Engine& engine = detail::Engine::of(world);
  for (Type each = 0; each < layouts_.size(); ++each) {
    const detail::Component* const component = engine.registry.find(type(each));
    if (component == nullptr || !component->sparse) continue;
    for (const Entity entity : component->sparse->entities(engine.directory))
      rows[set_of(each)].push_back(names.at(entity));
  }
  return rows;
}

Trace Cast::translate(const Trace& trace, TypeSet watched) const {
  Trace translated;
  for (Happening happening : trace) {
    happening.entity = ids[static_cast<Name>(happening.entity)].to_bits();
    happening.target = ids[static_cast<Name>(happening.target)].to_bits();
    if (happening.is_seen(watched)) translated.push_back(happening);
  }
  return translated;
}

}  // namespace tock::stress

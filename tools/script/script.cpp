#include "script.hpp"

#include "mistake.hpp"

#include <algorithm>
#include <utility>

namespace tock::script {

namespace {

constexpr std::string_view self_name = "$self";

bool has_any_key(const Json& object, std::initializer_list<const char*> keys) {
  return std::ranges::any_of(keys, [&](const char* key) { return object.contains(key); });
}

bool is_command(const Json& line) { return has_any_key(line, {"spawn", "insert", "remove", "despawn", "apply"}); }
bool is_declaration(const Json& line) { return has_any_key(line, {"on", "relation", "component", "use", "trace"}); }

[[noreturn]] void unknown_line(const Json& line) {
  throw Mistake{(line.empty() ? "an empty object" : "unknown key " + in_quotes(line.begin().key())) +
                "; a line needs one of component, relation, use, trace, on, spawn, insert, remove, despawn and apply"};
}

Hook event_named(const Json& name) {
  const auto found = std::ranges::find(event_names, as_string(name, "\"on\""));
  if (found == event_names.end()) wrong_type(name, "\"on\"", "add, insert, replace, remove or despawn");
  return static_cast<Hook>(found - event_names.begin());
}

}  // namespace

Script::Script(std::istream& input, const WorldOptions& options) : world_{options} {
  LineReader reader{input};
  std::optional<Line> line = reader.next();
  for (; line && !is_command(line->object); line = reader.next())
    at_line(line->number, [&] { declare(std::move(*line)); });
  finish_declarations();
  for (; line; line = reader.next()) at_line(line->number, [&] { run_command(*line); });
  check_names_in_hooks();
  apply();
}

const std::string* Script::name_of(Entity entity) const {
  const auto found = names_.find(entity);
  return found != names_.end() ? found->second : nullptr;
}

void Script::declare(Line line) {
  const Json& object = declarations_.emplace_back(std::move(line)).object;
  if (object.contains("on")) return allow_keys(object, {"on", "component", "do"});
  if (object.contains("trace")) return allow_keys(object, {"trace"});
  if (object.contains("relation")) return schema_.declare_relation(object);
  if (object.contains("component")) return schema_.declare_component(object);
  if (object.contains("use")) return schema_.use(object);
  unknown_line(object);
}

/// The parts of declarations that may name later ones.
void Script::finish_declarations() {
  for (const Line& line : declarations_) {
    at_line(line.number, [&] {
      if (line.object.contains("on")) return add_hook(line);
      if (line.object.contains("trace")) return add_trace(line.object);
      schema_.declare_requirements(line.object);
    });
  }
}

void Script::add_trace(const Json& line) {
  for (const Json& name : as_array(line.at("trace"), "\"trace\"")) {
    const ComponentType* const type = &schema_.component(name);
    if (!traced_.insert(type).second) continue;
    for (const Hook event : {Hook::add, Hook::insert, Hook::replace, Hook::remove, Hook::despawn}) {
      world_.on(event, *type, [this, event, type](Entity entity) { hooks_.push_back({event, type, entity}); }).value();
    }
  }
}

void Script::add_hook(const Line& line) {
  const Hook event = event_named(line.object.at("on"));
  const ComponentType& type = schema_.component(required_key(line.object, "component"));
  const Json::array_t& actions = as_array(required_key(line.object, "do"), "\"do\"");
  const SourceLocation where{.line = line.number};

  // Recording them once finds their mistakes now, whether or not the hook ever runs.
  const EntityByName note_name = [&](const std::string& name) {
    if (name != self_name) names_in_hooks_.emplace_back(name, line.number);
    return Entity{};
  };
  for (const Json& action : actions) record(action, where, note_name, buffer_);
  buffer_.clear();

  const auto hook = [this, &actions, where](Entity self, Commands& commands) {
    const EntityByName entities = [this, self](const std::string& name) {
      const auto found = entities_.find(name);
      if (found != entities_.end()) return found->second;
      return name == self_name ? self : Entity{};
    };
    for (const Json& action : actions) record(action, where, entities, commands);
  };
  world_.on(event, type, hook).value();
}

void Script::check_names_in_hooks() const {
  for (const auto& [name, line] : names_in_hooks_) {
    if (!entities_.contains(name)) throw Mistake{"unknown name " + in_quotes(name) + ": no line spawns it", line};
  }
}

void Script::run_command(const Line& line) {
  const Json& command = line.object;
  if (!is_command(command)) {
    if (is_declaration(command)) throw Mistake{"a declaration must come before the first command"};
    unknown_line(command);
  }
  if (command.contains("apply")) {
    allow_keys(command, {"apply"});
    if (command.at("apply") != true) wrong_type(command.at("apply"), "\"apply\"", "true");
    return apply();
  }
  const EntityByName entities = [this](const std::string& name) {
    const auto found = entities_.find(name);
    if (found == entities_.end()) throw Mistake{"unknown name " + in_quotes(name) + ": no earlier line spawns it"};
    return found->second;
  };
  const SourceLocation where{.line = line.number};
  if (command.contains("spawn")) return spawn(command, where, entities);
  record(command, where, entities, buffer_);
}

void Script::spawn(const Json& command, SourceLocation where, const EntityByName& entities) {
  allow_keys(command, {"spawn", "with"});
  const std::string& name = as_string(command.at("spawn"), "\"spawn\"");
  if (name == self_name) throw Mistake{"\"$self\" stands for a hook's entity, and cannot be spawned"};
  if (entities_.contains(name)) throw Mistake{in_quotes(name) + " is spawned twice"};
  const Json* const with = optional_key(command, "with");
  const Entity entity = buffer_.spawn(with != nullptr ? bundle_of(*with, entities) : Bundle{}, where);
  spawned_.push_back(entity);
  names_.emplace(entity, &entities_.emplace(name, entity).first->first);
}

void Script::record(const Json& command, SourceLocation where, const EntityByName& entities, Commands& commands) const {
  const auto subject = [&](const char* verb) { return Subject{entities(as_string(command.at(verb), verb)), where}; };
  if (command.contains("insert")) {
    allow_keys(command, {"insert", "with"});
    const Subject entity = subject("insert");
    commands.insert(entity, bundle_of(required_key(command, "with"), entities));
  } else if (command.contains("remove")) {
    allow_keys(command, {"remove", "components"});
    std::vector<const ComponentType*> types;
    for (const Json& name : as_array(required_key(command, "components"), "\"components\""))
      types.push_back(&schema_.component(name));
    commands.remove(subject("remove"), types);
  } else if (command.contains("despawn")) {
    allow_keys(command, {"despawn"});
    commands.despawn(subject("despawn"));
  } else {
    throw Mistake{"a hook can only insert, remove and despawn"};
  }
}

Bundle Script::bundle_of(const Json& with, const EntityByName& entities) const {
  Bundle bundle;
  for (const auto& [name, value] : as_object(with, "\"with\"")) {
    const ComponentType& type = schema_.named(name);
    read_component(value, name, *type.value, bundle.add(type).value(), entities);
    if (!value.contains("target") && schema_.is_relation(type))
      throw Mistake{"the relation " + in_quotes(name) + " needs a target"};
  }
  return bundle;
}

void Script::apply() {
  const TickReport report = buffer_.apply(world_);
  rejected_.insert(rejected_.end(), report.rejected().begin(), report.rejected().end());
  broken_ = report.warnings();
}

}  // namespace tock::script

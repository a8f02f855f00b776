#include "result.hpp"

#include <tock/relations/hierarchy.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <vector>

namespace tock::script {

namespace {

Json name_or_null(const Script& script, Entity entity) {
  const std::string* const name = script.name_of(entity);
  return name != nullptr ? Json(*name) : Json();
}

Json components_of(const Script& script, Entity entity) {
  const NameByEntity names = [&script](Entity named) { return name_or_null(script, named); };
  const World& world = script.world();
  Json components = Json::object();
  for (const ComponentType* type : world.components(entity)) {
    components[std::string{type->name}] = write_component(*type->value, world.find(entity, *type), names);
  }
  for (const auto& [mirror, relation] : script.schema().mirrors()) {
    for (const Entity source : sources(world, *relation, entity)) components[mirror].push_back(names(source));
  }
  return components;
}

std::vector<std::string> broken_names(const Script& script) {
  std::vector<std::string> names;
  for (const Error& error : script.broken()) names.push_back(*script.name_of(error.entity));
  std::ranges::sort(names);
  return names;
}

std::string shown_name(const Script& script, Entity entity) {
  const std::string* const name = script.name_of(entity);
  return name != nullptr ? printable(*name) : "null";
}

void print_entity(const Script& script, Entity entity, std::ostream& out) {
  out << shown_name(script, entity);
  const Json components = components_of(script, entity);
  for (const auto& [name, value] : components.get_ref<const Json::object_t&>()) {
    if (name == type_of<ChildOf>.name || name == ChildOf::relation.mirror) continue;
    out << "  " << printable(value.empty() ? name : name + ' ' + value.dump());
  }
  out << '\n';
}

void print_subtree(const Script& script, Entity root, std::ostream& out) {
  // Past this depth a line states its depth, or a long chain would print as a huge triangle.
  constexpr std::size_t deepest_indent = 32;
  print_entity(script, root, out);
  std::vector<SourceRange::iterator> path{children(script.world(), root).begin()};
  const SourceRange::iterator end = SourceRange{}.end();
  while (!path.empty()) {
    if (path.back() == end) {
      path.pop_back();
      continue;
    }
    const Entity entity = *path.back()++;
    for (std::size_t level = 0; level + 1 < std::min(path.size(), deepest_indent); ++level) {
      out << (path[level] != end ? "│  " : "   ");
    }
    out << (path.back() != end ? "├─ " : "└─ ");
    if (path.size() > deepest_indent) out << "(depth " << path.size() << ") ";
    print_entity(script, entity, out);
    path.push_back(children(script.world(), entity).begin());
  }
}

}  // namespace

Json result_of(const Script& script) {
  Json entities = Json::object();
  for (const Entity entity : script.spawned()) {
    if (script.world().alive(entity)) entities[*script.name_of(entity)] = components_of(script, entity);
  }
  Json rejected = Json::array();
  for (const Error& error : script.rejected())
    rejected.push_back({{"line", error.where.line}, {"code", to_string(error.code)}});
  Json hooks = Json::array();
  for (const auto& [event, component, entity] : script.hooks()) {
    hooks.push_back(
        Json::array({event_names.at(static_cast<std::size_t>(event)), component->name, *script.name_of(entity)}));
  }
  Json result = {{"broken", broken_names(script)},
                 {"checksum", fmt::format("{:016x}", script.world().checksum().value())}};
  result["entities"] = std::move(entities);
  result["rejected"] = std::move(rejected);
  result["hooks"] = std::move(hooks);
  return result;
}

void print_tree(const Script& script, std::ostream& out) {
  if (script.world().size() == 0) out << "No entities.\n";
  for (const Entity entity : script.spawned()) {
    if (script.world().alive(entity) && !parent(script.world(), entity)) print_subtree(script, entity, out);
  }
  if (!script.rejected().empty()) out << "\nRejected:\n";
  for (const Error& error : script.rejected()) {
    out << "  line " << error.where.line << ": " << to_string(error.code) << ": " << shown_name(script, error.entity);
    if (!error.component.empty()) out << ", " << printable(error.component);
    if (error.target) out << ", target " << shown_name(script, error.target);
    out << '\n';
  }
  if (!script.hooks().empty()) out << "\nHooks:\n";
  for (const auto& [event, component, entity] : script.hooks()) {
    out << "  " << event_names.at(static_cast<std::size_t>(event)) << ' ' << printable(component->name) << " on "
        << shown_name(script, entity) << '\n';
  }
  if (!script.broken().empty()) out << "\nOnly one of Transform and GlobalTransform:\n";
  for (const std::string& name : broken_names(script)) out << "  " << printable(name) << '\n';
}

}  // namespace tock::script

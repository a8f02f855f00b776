#include "schema.hpp"

#include <tock/relations/hierarchy.hpp>
#include <tock/relations/transform.hpp>

#include "mistake.hpp"
#include "values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

namespace tock::script {

namespace {

/// What the library refuses in a declaration is a mistake in the script.
template <class T>
T checked(const Result<T>& result) {
  if (result) return result.value();
  throw Mistake{fmt::format("{}: {}", in_quotes(result.error().component), printable(result.error().detail))};
}

bool flag(const Json& line, std::string_view key, bool otherwise) {
  const Json* const value = optional_key(line, key);
  return value != nullptr ? as_bool(*value, in_quotes(key)) : otherwise;
}

ComponentSpec spec_of(const Json& line, std::string_view key) {
  ComponentSpec spec{as_string(required_key(line, key), "a component's name")};
  spec.sparse = flag(line, "sparse", false);
  if (const Json* fields = optional_key(line, "fields")) {
    for (const auto& [name, type] : as_object(*fields, "\"fields\"")) {
      spec.fields.push_back({name, kind_named(as_string(type, "a field's type"))});
    }
  }
  return spec;
}

bool is_one_to_one(const Json& line) {
  const Json* const shape = optional_key(line, "shape");
  if (shape == nullptr || *shape == "one_to_many") return false;
  if (*shape != "one_to_one") wrong_type(*shape, "\"shape\"", R"("one_to_many" or "one_to_one")");
  return true;
}

}  // namespace

Schema::Schema(World& world) : world_{&world} {
  add(type_of<ChildOf>);
  mirrors_.emplace(ChildOf::relation.mirror, &type_of<ChildOf>);
}

void Schema::check_free(const std::string& name) const {
  if (name.empty()) throw Mistake{"a name cannot be empty"};
  if (components_.contains(name) || mirrors_.contains(name)) throw Mistake{in_quotes(name) + " is declared twice"};
}

void Schema::add(const ComponentType& type) { components_.emplace(type.name, &type); }

void Schema::declare_component(const Json& line) {
  allow_keys(line, {"component", "fields", "requires", "sparse"});
  const ComponentSpec spec = spec_of(line, "component");
  check_free(spec.name);
  add(checked(world_->define(spec)));
}

void Schema::declare_relation(const Json& line) {
  allow_keys(line,
             {"relation", "mirror", "fields", "requires", "sparse", "linked_spawn", "exclusive", "acyclic", "shape"});
  const ComponentSpec spec = spec_of(line, "relation");
  const std::string& mirror = as_string(required_key(line, "mirror"), "\"mirror\"");
  check_free(spec.name);
  check_free(mirror);
  if (mirror == spec.name) throw Mistake{in_quotes(mirror) + " is declared twice"};
  const ComponentType* const type = &checked(define_relation(*world_, spec,
                                                             {.mirror = mirror,
                                                              .linked_spawn = flag(line, "linked_spawn", false),
                                                              .exclusive = flag(line, "exclusive", true),
                                                              .acyclic = flag(line, "acyclic", false),
                                                              .one_to_one = is_one_to_one(line)}));
  add(*type);
  mirrors_.emplace(mirror, type);
}

void Schema::use(const Json& line) {
  allow_keys(line, {"use"});
  if (line.at("use") != "transforms") wrong_type(line.at("use"), "\"use\"", "\"transforms\"");
  if (std::exchange(uses_transforms_, true)) return;
  for (const ComponentType* type : {&type_of<Transform>, &type_of<GlobalTransform>}) {
    check_free(std::string{type->name});
    add(*type);
  }
  checked(use_transforms(*world_));
}

void Schema::declare_requirements(const Json& line) {
  const Json* const names = optional_key(line, "requires");
  if (names == nullptr) return;
  std::vector<const ComponentType*> required;
  for (const Json& name : as_array(*names, "\"requires\"")) required.push_back(&component(name));
  checked(world_->require(component(line.at(line.contains("relation") ? "relation" : "component")), required));
}

const ComponentType& Schema::named(const std::string& name) const {
  if (const auto found = components_.find(name); found != components_.end()) return *found->second;
  if (const auto found = mirrors_.find(name); found != mirrors_.end()) {
    throw Mistake{fmt::format("{} is a mirror, which only follows its relation. Use {}", in_quotes(name),
                              in_quotes(found->second->name))};
  }
  throw Mistake{"unknown component " + in_quotes(name)};
}

bool Schema::is_relation(const ComponentType& type) const {
  return std::ranges::count(mirrors_, &type, &Types::value_type::second) != 0;
}

}  // namespace tock::script

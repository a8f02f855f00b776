#include "catalogue.hpp"

#include "components.hpp"

#include <utility>

namespace tock::stress {
namespace {

template <class T>
CompiledType compiled_type() {
  TypeSpec spec{.name = std::string{type_of<T>.name},
                .compiled = true,
                .sparse = type_of<T>.sparse,
                .has_number = requires(T value){value.number;
}
, .has_text = requires(T value) { value.text; }, .indexed = std::is_same_v<T, Lapis>
};  // namespace
if constexpr (IsRelation<T>) {
  spec.relation = true;
  spec.linked = T::relation.linked_spawn;
  spec.exclusive = T::relation.exclusive;
  spec.acyclic = T::relation.acyclic;
  spec.one_to_one = T::relation.one_to_one;
}
return {&type_of<T>, std::move(spec)};
}  // namespace tock::stress

template <class T>
T filled(const Fill& fill) {
  T value{};
  fill(type_of<T>, &value);
  return value;
}

template <class... Ts>
TypedBundle typed_bundle() {
  const auto record = [](Commands& commands, Verb verb, Entity entity, [[maybe_unused]] const Fill& fill) {
    switch (verb) {
      case Verb::spawn: return commands.spawn(filled<Ts>(fill)...);
      case Verb::insert: return commands.insert(entity, filled<Ts>(fill)...), entity;
      case Verb::insert_if_absent: return commands.insert_if_absent(entity, filled<Ts>(fill)...), entity;
      default: return commands.remove<Ts...>(entity), entity;
    }
  };
  return {record, {&type_of<Ts>...}};
}

template <class... Ts>
struct Pool {
  static std::vector<CompiledType> types() { return {compiled_type<Ts>()...}; }
  static std::vector<TypedBundle> bundles() {
    return {typed_bundle<Ts>()...,
            typed_bundle<>(),
            typed_bundle<ChildOf, Amber>(),
            typed_bundle<Ember, ChildOf>(),
            typed_bundle<Jade, Cobalt, Amber>(),
            typed_bundle<Onyx, Flint, Ember>(),
            typed_bundle<Mica, Cobalt, Quartz>(),
            typed_bundle<Aims, ChildOf, Lapis>(),
            typed_bundle<Holds, Guards, Ember>(),
            typed_bundle<Leads, Binds, Jade>()};
  }
};
using Compiled =
    Pool<Aims, Amber, Binds, ChildOf, Cobalt, Ember, Flint, Guards, Holds, Jade, Lapis, Leads, Mica, Onyx, Quartz>;

}  // namespace

std::span<const CompiledType> compiled_types() {
  static const std::vector<CompiledType> types = Compiled::types();
  return types;
}

TypeSet TypedBundle::set_in(const Scenario& scenario) const {
  TypeSet set = 0;
  for (const ComponentType* type : types) set |= set_of(scenario.type_named(type->name));
  return set;
}

std::span<const TypedBundle> typed_bundles() {
  static const std::vector<TypedBundle> bundles = Compiled::bundles();
  return bundles;
}

}  // namespace tock::stress

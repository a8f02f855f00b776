#include <tock/commands/playback.hpp>

#include "core_engine.hpp"
#include "core_support.hpp"
#include "format/contents.hpp"
#include "layout_type.hpp"

#include <algorithm>
#include <array>

namespace tock::detail {

namespace {

Result<void> define_type(World& world, const std::string& name, const SavedType& saved, MakeMirror make_mirror) {
  if (name.empty()) return damaged("a type has no name");
  Result<std::shared_ptr<const ComponentType>> type = make_layout_type(name, saved);
  if (!type) return std::move(type).error();
  std::unique_ptr<Keeper> mirror;
  if (!saved.mirror.empty()) mirror = make_mirror(world, **type, saved);
  if (!saved.mirror.empty() && !mirror) {
    return Error{.code = ErrorCode::incompatible_file,
                 .component = name,
                 .detail = "the mirror " + saved.mirror + " of " + name +
                           " cannot be defined from the file: its keeper " +
                           "is the game's own, its target is no field, or the file is of format 1"};
  }
  return Engine::of(world).registry.define(std::move(*type), std::move(mirror)).transform([](const ComponentType&) {});
}

Result<void> add_requirements(World& world, const Component& component, const SavedType& saved) {
  for (const std::string& name : saved.required) {
    const Component* const required = Engine::of(world).registry.find(name);
    if (required == nullptr) return damaged("the file lacks the layout of " + name + ", which a type requires");
    if (std::ranges::count(component.required, required) != 0) continue;
    if (Result<void> added = world.require(component.type, std::array{&required->type}); !added) return added;
  }
  return {};
}

}  // namespace

Result<void> define_types(World& world, const SavedTypes& types, MakeMirror make_mirror) {
  const Engine& engine = Engine::of(world);
  if (!engine.between_ticks()) return not_between_ticks();
  for (const auto& [name, saved] : types) {
    if (engine.registry.find(name) != nullptr || name == time_step_type.name) continue;
    if (Result<void> defined = define_type(world, name, saved, make_mirror); !defined) return defined;
  }
  // A game may add a requirement while it is recorded. The types that it has declared itself keep its own rules.
  for (const auto& [name, saved] : types) {
    const Component* const component = engine.registry.find(name);
    if (component == nullptr || component->type.identity.module != nullptr) continue;
    if (Result<void> added = add_requirements(world, *component, saved); !added) return added;
  }
  return {};
}

}  // namespace tock::detail

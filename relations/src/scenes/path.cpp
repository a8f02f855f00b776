#include <tock/relations/hierarchy.hpp>
#include <tock/relations/path.hpp>

#include <algorithm>
#include <vector>

namespace tock {
namespace {

std::string step_for(const World& world, Entity entity) {
  const Name* const name = world.find<Name>(entity);
  const bool is_step = name != nullptr && !name->text.empty() && name->text.find('/') == std::string::npos;
  return is_step ? name->text : to_string(entity);
}

/// `candidates` are the entities that the path's first step may stand for.
Entity follow_path(const World& world, std::vector<Entity> candidates, std::string_view path) {
  for (;;) {
    const std::string_view step = path.substr(0, path.find('/'));
    std::erase_if(candidates, [&](Entity entity) { return step_for(world, entity) != step; });
    if (candidates.empty()) return {};
    if (step.size() == path.size()) return candidates.front();
    path.remove_prefix(step.size() + 1);
    for (const Entity above : std::exchange(candidates, {})) {
      for (const Entity child : children(world, above)) candidates.push_back(child);
    }
  }
}

}  // namespace

Entity find_path(const World& world, std::string_view path) {
  const std::string_view first = path.substr(0, path.find('/'));
  std::vector<Entity> tops{parse_entity(first)};
  const auto add = [&](Entity entity, const Name& name, IncludeHidden /*all*/) {
    if (name.text == first) tops.push_back(entity);
  };
  if (!world.each(add)) return {};
  std::erase_if(tops, [&](Entity entity) { return !world.alive(entity) || parent(world, entity); });
  std::ranges::sort(tops);
  return follow_path(world, std::move(tops), path);
}

Entity find_path(const World& world, Entity from, std::string_view path) {
  const SourceRange below = children(world, from);
  return follow_path(world, {below.begin(), below.end()}, path);
}

std::string path_of(const World& world, Entity entity) {
  std::vector<Entity> upward;
  for (Entity next = entity; world.alive(next); next = parent(world, next)) upward.push_back(next);
  std::string path;
  for (auto next = upward.rbegin(); next != upward.rend(); ++next)
    path.append(path.empty() ? "" : "/") += step_for(world, *next);
  return path;
}

}  // namespace tock

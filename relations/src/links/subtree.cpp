#include "subtree.hpp"

#include <algorithm>
#include <functional>
#include <unordered_set>

namespace tock::detail {

std::vector<KnownRelation> relations_of(const World& world) {
  std::vector<KnownRelation> relations;
  for (const ComponentType* type : world.types()) {
    if (const RelationKeeper* keeper = RelationKeeper::of(world, *type)) relations.push_back({type, keeper});
  }
  std::ranges::sort(relations, [](const KnownRelation& left, const KnownRelation& right) {
    return left.type->name != right.type->name ? left.type->name < right.type->name
                                               : std::less<>{}(left.type, right.type);
  });
  return relations;
}

std::vector<Entity> linked_subtree(const World& world, std::span<const KnownRelation> relations,
                                   std::vector<Entity> tops) {
  std::vector<Entity> found = std::move(tops);
  std::unordered_set<Entity> seen{found.begin(), found.end()};
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (const auto& [type, keeper] : relations) {
      if (keeper->options().fate_of_sources != Keeper::Fate::despawned) continue;
      for (const Entity source : sources(world, *type, found[next])) {
        if (seen.insert(source).second) found.push_back(source);
      }
    }
  }
  return found;
}

}  // namespace tock::detail

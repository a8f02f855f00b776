#include <tock/relations/scene.hpp>

#include "scene_data.hpp"

#include <algorithm>

namespace tock {

const detail::SceneData& Scene::internals() const noexcept {
  static const detail::SceneData empty;
  return data_ ? *data_ : empty;
}

SceneInstance detail::blank_instance(const Scene& scene) {
  SceneInstance instance;
  instance.root_ = static_cast<std::uint32_t>(Internals::of(scene).first_root);
  if (scene.size() <= instance.few_.size()) {
    instance.few_count_ = static_cast<std::uint32_t>(scene.size());
  } else {
    instance.many_.resize(scene.size());
  }
  return instance;
}

std::size_t Scene::size() const noexcept { return internals().entities.size(); }
std::span<const std::string> Scene::outside() const noexcept { return internals().outside; }
std::uint64_t Scene::hash() const noexcept { return internals().hash; }

std::optional<std::size_t> Scene::index_of(std::string_view path) const {
  const std::vector<detail::SceneEntity>& entities = internals().entities;
  // How much of the path leads to each entity, with the slash after it. Zero if it is not on the way.
  std::vector<std::size_t> matched(entities.size());
  for (std::size_t index = 0; index < entities.size(); ++index) {
    const bool is_top = entities[index].parent == detail::SceneEntity::no_parent;
    const std::size_t start = is_top ? 0 : matched[entities[index].parent];
    const std::string* const name = entities[index].name();
    if (name == nullptr || (!is_top && start == 0) || !path.substr(start).starts_with(*name)) continue;
    const std::size_t end = start + name->size();
    if (end == path.size()) return index;
    if (path[end] == '/') matched[index] = end + 1;
  }
  return std::nullopt;
}

std::optional<std::size_t> Scene::index_of(Entity original) const noexcept {
  const std::vector<detail::SceneEntity>& entities = internals().entities;
  const auto found = std::ranges::find(entities, original, &detail::SceneEntity::original);
  if (!original || found == entities.end()) return std::nullopt;
  return static_cast<std::size_t>(found - entities.begin());
}

}  // namespace tock

#include "watch_channel.hpp"

#include <tock/core/hash.hpp>

#include <algorithm>

namespace tock::detail {

WatchChannel::WatchChannel(const Watch& watch, Seen& seen, SeenIds* ids, const SystemBody::Traits& traits,
                           const Engine& engine)
    : engine_{&engine},
      watch_{&watch},
      seen_{&seen},
      ids_{ids},
      writes_resource_{watch.list == nullptr && std::ranges::any_of(traits.accesses,
                                                                    [&](const Access& access) {
                                                                      return access.writes &&
                                                                             access.reach == Reach::resource &&
                                                                             same_type(*access.type, *watch.type);
                                                                    })},
      added_{engine, nullptr, engine.allocators->side_storage},
      changed_{engine, nullptr, engine.allocators->side_storage} {}

bool WatchChannel::open(const Opening& /*run*/) {
  added_.select_none();
  changed_.select_none();
  removed_.clear();
  if (watch_->list == nullptr) {
    look_at_resource();
  } else if (seen_version_ != engine_->structure_version) {
    look_at_entities();
    compare_entities();
  }
  news_ = {added_.rows(), changed_.rows(), removed_, watch_->list == nullptr && now_.hashes != seen_->hashes};
  return true;
}

void WatchChannel::close(std::size_t /*lanes*/) {
  if (writes_resource_) look_at_resource();
  if (watch_->list != nullptr && std::exchange(seen_version_, engine_->structure_version) == engine_->structure_version)
    return;
  if (ids_ != nullptr) *ids_ = {now_.entities, {}};
  std::swap(*seen_, now_);
}

void WatchChannel::look_at_resource() {
  now_.hashes.clear();
  if (const void* const value = engine_->types.find(*watch_->type).resource)
    now_.hashes.push_back(stable_hash(stable_bytes(*watch_->type->value, value)));
}

void WatchChannel::look_at_entities() {
  now_.entities.clear();
  now_.hashes.clear();
  watch_->list(*engine_->owner, now_.entities);
  if (watch_->type == nullptr) return;
  std::vector<Cell> cells;
  std::vector<Entity> sources;
  for (const Entity target : now_.entities) {
    cells.clear();
    sources.clear();
    engine_->types.holder_of(*watch_->type).keeper->append_sources(engine_->directory.find(target), cells);
    for (const Cell cell : cells) sources.push_back(engine_->directory.entity_at(cell));
    now_.hashes.push_back(stable_hash(sources));
  }
}

void WatchChannel::compare_entities() {
  const bool has_replaced = ids_ != nullptr && !ids_->replaced.empty();
  if (now_.entities == seen_->entities && now_.hashes == seen_->hashes && !has_replaced) return;
  const Directory& directory = engine_->directory;
  const auto index_of = [&](Entity entity) { return static_cast<std::size_t>(directory.find(entity)); };
  seen_at_.assign(directory.cell_count(), 0);
  for (std::uint32_t i = 0; i < seen_->entities.size(); ++i) seen_at_[index_of(seen_->entities[i])] = i + 1;
  for (std::size_t i = 0; i < now_.entities.size(); ++i) {
    const Cell cell = directory.find(now_.entities[i]);
    const bool is_replaced = has_replaced && ids_->replaced.contains(now_.entities[i]);
    const std::uint32_t before = is_replaced ? 0 : std::exchange(seen_at_[static_cast<std::size_t>(cell)], 0);
    if (before == 0) added_.add(cell, directory.record(cell));
    // A file may have fewer hashes than entities.
    if (watch_->type != nullptr &&
        (before == 0 || before > seen_->hashes.size() || seen_->hashes[before - 1] != now_.hashes[i]))
      changed_.add(cell, directory.record(cell));
  }
  // The dead all have the cell that is no entity's, which is still set.
  std::ranges::copy_if(seen_->entities, std::back_inserter(removed_),
                       [&](Entity entity) { return seen_at_[index_of(entity)] != 0; });
}

void append_entities(std::span<const Entity> more, std::vector<Entity>& entities) {
  entities.insert(entities.end(), more.begin(), more.end());
}

}  // namespace tock::detail

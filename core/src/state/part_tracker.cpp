#include "part_tracker.hpp"

#include "../types/encode.hpp"
#include "keeper_terms.hpp"
#include "settled_marks.hpp"

#include <algorithm>
#include <bit>
#include <iterator>
#include <ranges>
#include <utility>

namespace tock::detail {
namespace {

using TrackedPart = PartTracker::Part;

TrackedPart part_of_values(PartKind kind, Owners owners, const Component& component) {
  const ValueType& type = *component.type.value;
  const auto width = static_cast<std::uint32_t>(fixed_size(type).value_or(Rows::ragged));
  return {{kind, std::move(owners), std::string{component.type.name}}, width, &component, can_hold(type, Kind::coded)};
}

/// Of a part of values.
bool is_own_encoding(const TrackedPart& part) noexcept {
  const FieldPlan& fields = *part.component->fields();
  return part.width == 0 ||
         (fields.is_flat() && fields.steps().size() == 1 && part.width == part.component->type.size());
}

RowsView read_ids(std::span<const Entity> ids, Bytes& room) {
  if constexpr (little_endian) {
    return {{reinterpret_cast<const char*>(ids.data()), ids.size_bytes()}};
  } else {
    room.clear();
    for (const Entity id : ids) put(room, id.to_bits());
    return {room};
  }
}

RowsView read_values(const TrackedPart& part, const std::byte* first, Row count, PartTracker::Scratch& scratch) {
  const FieldPlan& fields = *part.component->fields();
  const std::size_t stride = part.component->type.size();
  if (is_own_encoding(part)) return {{reinterpret_cast<const char*>(first), std::size_t{count} * part.width}};
  scratch.values.clear();
  scratch.ends.clear();
  for (Row row = 0; row < count; ++row) {
    fields.append(first + row * stride, scratch.values);
    if (part.width == Rows::ragged) scratch.ends.push_back(scratch.values.size());
  }
  return {{scratch.values.data(), scratch.values.size()}, scratch.ends};
}

}  // namespace

void PartTracker::update(const Engine& engine, bool anew, std::uint64_t* sum_of_hashes) {
  const SettledMarks marks{engine, SettledMarks::Need::required};
  engine_ = &engine;
  sum_of_hashes_ = sum_of_hashes;
  changed_parts_.clear();
  changed_chunks_.clear();
  gone_.clear();
  ++updates_;
  seen_groups_ = 0;
  StampRanks ranks{engine};
  if (anew || parts_are_outdated(ranks)) drop_unseen_groups();
  ranks_ = std::move(ranks);
  keeper_count_ = engine.registry.keepers().size();

  for (const auto& [component, keeper] : engine.registry.keepers()) {
    if (keeper == component->mirror() && !component->type.local) find_mirror_changes(*component, mirrors_[component]);
  }
  for (const Table* table : engine.tables.in_order()) {
    if (table->size() != 0) update_group(group_of(*table), table, table->size(), table->chunks());
  }
  for (const auto& owned : engine.registry.components()) {
    Component* const component = owned.get();
    if (component->type.local) continue;
    if (SparseSet* const set = component->sparse.get(); set != nullptr && set->size() != 0)
      update_group(group_of({&component, 1}).second, nullptr, set->size(), set->chunks());
    if (component->resource != nullptr) update_resource(*component);
  }
  if (seen_groups_ != groups_.size() + resources_.size()) drop_unseen_groups();
}

/// A component that has gained a mirror or a watcher has more parts.
bool PartTracker::parts_are_outdated(const StampRanks& ranks) const {
  const auto component_of = &StampRanks::Watched::value_type::first;
  return keeper_count_ != engine_->registry.keepers().size() ||
         !std::ranges::equal(ranks.watched(), ranks_.watched(), {}, component_of, component_of);
}

void PartTracker::drop_unseen_groups() {
  const auto drop_from = [this](auto& groups) {
    for (auto group = groups.begin(); group != groups.end();) {
      if (group->second.seen_at == updates_) {
        ++group;
      } else {
        std::ranges::move(group->second.parts, std::back_inserter(gone_));
        group = groups.erase(group);
      }
    }
  };
  for (Guess& guess : by_table_) {
    if (guess.group != nullptr && guess.group->second.seen_at != updates_) guess = {};
  }
  drop_from(groups_);
  drop_from(resources_);
}

void PartTracker::find_mirror_changes(const Component& relation, MirrorChanges& changes) const {
  const PagedMirror* const mirror = paged_mirror_of(relation);
  if (mirror == nullptr) return;
  std::vector<PagedMirror::Page> pages;
  mirror->list_pages(nullptr, pages);
  const std::size_t page_count = pages.size();
  if (!pages.empty() && pages.back().number >= changes.pages.size()) changes.pages.resize(pages.back().number + 1);
  std::erase_if(pages, [&](const PagedMirror::Page& page) {
    return std::exchange(changes.pages[page.number], page.version) == page.version && page.version != 0;
  });
  // The sources of one page can be in any chunks, so it takes few pages to reach them all.
  changes.all = pages.size() > 4 + page_count / 16;
  changes.chunks.clear();
  if (changes.all) return;
  PagedMirror::Order order;
  for (const PagedMirror::Page& page : pages) {
    mirror->read_page(page, order);
    for (const Cell source : std::span{order.sources}.first(order.count)) {
      const Record record = engine_->directory.record(source);
      const std::pair chunk = relation.sparse ? std::pair{no_table, (relation.sparse_row(source) - 1) / chunk_rows}
                                              : std::pair{record.table(), record.row() / chunk_rows};
      if (changes.chunks.empty() || changes.chunks.back() != chunk) changes.chunks.push_back(chunk);
    }
  }
  std::ranges::sort(changes.chunks);
}

inline PartTracker::Group& PartTracker::group_of(const Table& table) {
  if (table.id() >= by_table_.size()) by_table_.resize(table.id() + 1);
  Guess& guess = by_table_[table.id()];
  const std::uint64_t order_version = engine_->tables.order_version();
  if (guess.table == &table && guess.order_version == order_version) return guess.group->second;
  if (guess.group == nullptr || !std::ranges::equal(guess.group->first, table.components()))
    guess.group = &group_of(table.components());
  guess.table = &table;
  guess.order_version = order_version;
  return guess.group->second;
}

PartTracker::Groups::value_type& PartTracker::group_of(std::span<Component* const> components) {
  Components key{components.begin(), components.end()};
  if (const auto found = groups_.find(key); found != groups_.end()) return *found;

  std::vector<std::string> names;
  for (const Component* component : components) names.emplace_back(component->type.name);
  const Owners owners{std::move(names)};
  Group group;
  const Component* const sparse = components.size() == 1 && components[0]->sparse ? components[0] : nullptr;
  group.parts.push_back({{PartKind::ids, owners}, sizeof(Entity), sparse, false});
  for (const Component* component : components)
    group.parts.push_back(part_of_values(PartKind::values, owners, *component));
  group.columns = group.parts.size();
  for (Part& part : group.parts)
    part.is_in_place = sparse == nullptr && (part.component == nullptr ? little_endian : is_own_encoding(part));
  for (std::size_t index = 0; index < components.size(); ++index) {
    const Component* const component = components[index];
    const std::string name{component->type.name};
    if (component->mirror() != nullptr) {
      const bool is_games_own = paged_mirror_of(*component) == nullptr;
      group.parts.push_back({{PartKind::next_sources, owners, name}, sizeof(Entity), component, is_games_own});
      group.side_columns.push_back(0);
    }
    if (ranks_.watched().contains(component)) {
      group.parts.push_back({{PartKind::stamps, owners, name}, 2 * sizeof(std::uint32_t), component, false});
      group.side_columns.push_back(1 + index);
    }
  }
  return *groups_.emplace(std::move(key), std::move(group)).first;
}

inline void PartTracker::update_group(Group& group, const Table* table, Row size, const RowChunks& versions) {
  group.seen_at = updates_;
  ++seen_groups_;
  const Version whole = versions.whole_version();
  const std::size_t columns = group.columns;
  if (const Version before = std::exchange(group.version, whole); before != whole || whole == 0) {
    constexpr std::size_t last_bit = 63;
    for (std::uint64_t left = versions.columns_changed_since(before); left != 0; left &= left - 1) {
      const auto first = static_cast<std::size_t>(std::countr_zero(left));
      if (first >= columns) break;
      for (std::size_t column = first; column < (first == last_bit ? columns : first + 1); ++column) {
        Part& part = group.parts[column];
        if (!hash_if_small(part, table, size)) update_part(part, table, size, versions, column);
      }
    }
  }
  for (std::size_t side = 0; side < group.side_columns.size(); ++side)
    update_part(group.parts[columns + side], table, size, versions, group.side_columns[side]);
}

inline bool PartTracker::hash_if_small(Part& part, const Table* table, Row size) const {
  constexpr std::size_t most_bytes = 2048;
  const std::size_t bytes = std::size_t{size} * part.width;
  if (sum_of_hashes_ == nullptr || !part.is_in_place || bytes > most_bytes || size > chunk_rows) return false;
  // If the part grows, all its chunks count as new.
  part.count = 0;
  part.chunks.clear();
  const void* const rows =
      part.component != nullptr ? static_cast<const void*>(part.component->column(table->id())) : table->entities();
  const std::uint64_t hash = tick_hash_term({static_cast<const char*>(rows), bytes}, part.seed, 0);
  *sum_of_hashes_ += hash - std::exchange(part.hash, hash);
  return true;
}

void PartTracker::update_part(Part& part, const Table* table, Row size, const RowChunks& versions, std::size_t column) {
  const Row chunk_count = chunks_for(size);
  if (std::exchange(part.count, size) != size) {
    part.chunks.resize(chunk_count);
    part.chunks.back().version = 0;
  }
  part.table = table;
  const bool is_side_storage = part.key.kind > PartKind::values;
  const std::size_t changed_before = changed_chunks_.size();
  for (Row number = 0; number < chunk_count; ++number) {
    Version version = versions.version(column, number);
    // Inserting a tag again stamps it, and marks only the ids.
    if (is_side_storage) version = std::max(version, versions.version(0, number));
    const bool is_written = std::exchange(part.chunks[number].version, version) != version || version == 0;
    if (is_written || (is_side_storage && side_storage_changed(part, number)))
      changed_chunks_.push_back({&part, number});
  }
  if (changed_chunks_.size() != changed_before) changed_parts_.push_back(&part);
}

bool PartTracker::side_storage_changed(const Part& part, Row number) const {
  if (const Chunk& chunk = part.chunks[number]; part.key.kind == PartKind::stamps)
    return !chunk.was_all_seen || chunk.latest_stamp > ranks_.seen_by_all(*part.component);
  const MirrorChanges& changes = mirrors_.at(part.component);
  return changes.all || std::ranges::binary_search(
                            changes.chunks, std::pair{part.table != nullptr ? part.table->id() : no_table, number});
}

void PartTracker::update_resource(const Component& component) {
  Group& group = resources_[&component];
  group.seen_at = updates_;
  ++seen_groups_;
  if (group.parts.empty()) {
    group.parts.push_back(part_of_values(PartKind::resource, {}, component));
    group.parts[0].count = 1;
    group.parts[0].chunks.resize(1);
  }
  const Version version = component.resource_mark.version;
  if (std::exchange(group.version, version) == version && version != 0) return;
  changed_parts_.push_back(group.parts.data());
  changed_chunks_.push_back({group.parts.data(), 0});
}

std::span<const Entity> PartTracker::entities_of(const Part& part, Row first, Row count, Scratch& scratch) const {
  if (part.table != nullptr) return {part.table->entities() + first, count};
  scratch.sources.clear();
  for (const Cell cell : part.component->sparse->cells().subspan(first, count))
    scratch.sources.push_back(engine_->directory.entity_at(cell));
  return scratch.sources;
}

RowsView PartTracker::read(ChangedChunk chunk, Scratch& scratch) const {
  Part& part = *chunk.part;
  const Component* const component = part.component;
  const Row first = chunk.number * chunk_rows;
  const Row count = std::min(chunk_rows, part.count - first);
  if (part.key.kind == PartKind::resource)
    return read_values(part, static_cast<const std::byte*>(component->resource), 1, scratch);
  if (part.key.kind == PartKind::values) {
    const std::byte* const values =
        part.table != nullptr ? component->column(part.table->id()) : component->sparse_values;
    return read_values(part, values + first * component->type.size(), count, scratch);
  }

  const std::span<const Entity> entities = entities_of(part, first, count, scratch);
  if (part.key.kind == PartKind::ids) return read_ids(entities, scratch.bytes);
  if (part.key.kind == PartKind::next_sources) {
    scratch.next.assign(count, Entity{});
    component->mirror()->next_sources(entities, scratch.next);
    return read_ids(scratch.next, scratch.bytes);
  }
  scratch.bytes.clear();
  Chunk& known = part.chunks[chunk.number];
  known.latest_stamp = ranks_.append(*component, engine_->directory, entities, scratch.bytes);
  known.was_all_seen = known.latest_stamp <= ranks_.seen_by_all(*component);
  return {scratch.bytes};
}

}  // namespace tock::detail

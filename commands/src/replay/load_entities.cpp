#include "loader.hpp"

#include <algorithm>
#include <unordered_map>

namespace tock::detail {

namespace {

/// Ids that are spread thin take far more memory than their bytes in the file.
class SpreadLimit {
 public:
  explicit SpreadLimit(std::size_t entities) : most_pages_{(std::size_t{1} << 18U) + entities / 16} {}

  /// Whether the directory may take one more id.
  [[nodiscard]] bool allows(Entity entity, const Directory& directory) {
    constexpr std::size_t most_reach = std::size_t{1} << 24U;
    std::size_t& reach = reach_by_stream_[place_of(entity) >> slot_bits];
    const std::size_t wanted =
        std::max<std::size_t>(reach, place_of(entity) % slots_per_stream / Directory::page_size + 1);
    total_reach_ += wanted - std::exchange(reach, wanted);
    return total_reach_ <= most_reach && directory.cell_count() / Directory::page_size <= most_pages_;
  }

 private:
  std::size_t most_pages_;
  std::vector<std::size_t> reach_by_stream_ = std::vector<std::size_t>(std::size_t{1} << stream_bits);
  std::size_t total_reach_ = 0;
};

/// A type may have been renamed or dropped, or have moved between tables and sparse storage. So each entity's table is
/// worked out anew, and rows keep their order.
class EntityLoader {
 public:
  explicit EntityLoader(const Loading& loading)
      : loading_{loading}, state_{loading.state}, limit_{loading.contents.entity_count()} {}

  Result<void> run() {
    for (const Contents::Group& group : loading_.contents.groups()) {
      Component* const component = group.sparse ? loading_.types[group.columns[0].name].component : nullptr;
      if (component == nullptr || component->sparse) continue;
      for (std::size_t row = 0; row < group.ids->count; ++row)
        no_longer_sparse_[group.ids->entity(row)].push_back(component);
    }
    for (const Contents::Group& group : loading_.contents.groups()) {
      if (Result<void> placed = group.sparse ? Result<void>{} : place(group); !placed) return placed;
    }
    for (TableState& table : state_.tables) {
      for (ValueList& column : table.columns) {
        column.make_room(table.ids.size());
        while (column.size() < table.ids.size()) Decoder::append_blank(column);
      }
    }
    for (const Contents::Group& group : loading_.contents.groups()) {
      for (const Contents::Column& column : group.columns) {
        if (Result<void> filled = fill(*group.ids, column); !filled) return filled;
      }
    }
    return {};
  }

 private:
  Result<const Table&> table_of(std::vector<Component*> components) {
    std::ranges::sort(components, NameOrder{});
    if (std::ranges::adjacent_find(components) != components.end()) return damaged("an entity has a component twice");
    const Table* const table = loading_.engine.tables.obtain(std::move(components));
    if (table == nullptr) return table_limit(nullptr);
    state_.cover(loading_.engine);
    return *table;
  }

  Result<void> place(const Contents::Group& group) {
    std::vector<Component*> components;
    for (const Contents::Column& column : group.columns) {
      Component* const component = loading_.types[column.name].component;
      if (component != nullptr && !component->sparse) components.push_back(component);
    }
    const Result<const Table&> usual = table_of(components);
    for (std::size_t row = 0; row < group.ids->count; ++row) {
      const Entity entity = group.ids->entity(row);
      const auto more = no_longer_sparse_.find(entity);
      if (more != no_longer_sparse_.end())
        more->second.insert(more->second.end(), components.begin(), components.end());
      Result<void> added =
          (more != no_longer_sparse_.end() ? table_of(more->second) : usual).and_then([&](const Table& table) {
            return add(entity, table.id());
          });
      if (!added) return added;
    }
    return {};
  }

  Result<void> add(Entity entity, TableId table) {
    Vector<Entity>& ids = state_.table(table).ids;
    if (ids.size() == max_rows) return too_many_rows();
    if (!limit_.allows(entity, state_.directory))
      return Error{.code = ErrorCode::limit_exceeded, .detail = "the file's ids are spread too thinly"};
    const Cell cell = state_.directory.claim(entity);
    if (cell == Cell::none) return damaged("the id " + to_string(entity) + " is not valid, or its slot is taken twice");
    state_.directory.occupy(cell, {entity, table, static_cast<Row>(ids.size())});
    ids.push_back(entity);
    return {};
  }

  /// Where an entity's value goes.
  std::byte* room_for(const Component& component, Cell cell) {
    if (component.sparse) {
      ComponentState& own = state_.components[component.index];
      own.sparse_values.make_room(1);
      own.sparse_cells.push_back(cell);
      Decoder::append_blank(own.sparse_values);
      return own.sparse_values.at(own.sparse_values.size() - 1);
    }
    const Record record = state_.directory.record(cell);
    const std::span<Component* const> components = loading_.engine.tables[record.table()].components();
    const auto column = static_cast<std::size_t>(std::ranges::find(components, &component) - components.begin());
    return state_.table(record.table()).columns[column].at(record.row());
  }

  Result<void> fill(const Rows& ids, const Contents::Column& column) {
    const auto& [component, decoder] = loading_.types[column.name];
    if (component == nullptr) return {};
    ComponentState& own = state_.components[component->index];
    const std::size_t cell_count = state_.directory.cell_count();
    const bool has_order = column.next_sources != nullptr && component->mirror() != nullptr;
    const bool has_stamps = column.stamps != nullptr && component->changes;
    if (has_order) own.next_source.resize(cell_count);
    if (has_stamps) own.stamps.resize(cell_count, {state_.clock, state_.clock});
    // A table cannot list an entity twice, or it would have had no slot.
    std::vector<bool> listed(column.type->sparse ? cell_count : 0);

    for (std::size_t row = 0; row < ids.count; ++row) {
      const Cell cell = state_.directory.find(ids.entity(row));
      const auto index = static_cast<std::size_t>(cell);
      if (cell == Cell::none || (!listed.empty() && listed[index]))
        return damaged(std::string{column.name} + " lists an entity that is dead, or lists it twice");
      if (!listed.empty()) listed[index] = true;
      if (Result<void> decoded = decoder->decode((*column.values)[row], room_for(*component, cell)); !decoded) {
        Error error = std::move(decoded).error();
        error.entity = ids.entity(row);
        return error;
      }
      if (has_order) own.next_source[index] = state_.directory.find(column.next_sources->entity(row));
      if (has_stamps) own.stamps[index] = stamps_of(ByteReader{(*column.stamps)[row]});
    }
    return {};
  }

  [[nodiscard]] Stamps stamps_of(ByteReader ranks) const noexcept {
    const auto next = [&] { return std::clamp<Stamp>(ranks.get<std::uint32_t>(), 1, state_.clock); };
    return {next(), next()};
  }

  const Loading& loading_;
  State& state_;
  SpreadLimit limit_;
  std::unordered_map<Entity, std::vector<Component*>> no_longer_sparse_;
};

}  // namespace

Result<void> load_entities(const Loading& loading) { return EntityLoader{loading}.run(); }

}  // namespace tock::detail

#include "format/limits.hpp"
#include "loader.hpp"
#include "renames.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace tock::detail {

namespace {

/// A type may have been renamed, dropped, split or merged, or have moved between tables and sparse storage. So each
/// entity's table is worked out anew, and rows keep their order.
class EntityLoader {
 public:
  explicit EntityLoader(const Loading& loading) : loading_{loading}, state_{loading.state} {}

  Result<void> run() {
    if (Result<void> allowed = check_spread(loading_.contents); !allowed) return allowed;
    for (const SavedGroup& group : loading_.contents.groups()) {
      if (Result<void> distinct = check_moves(group); !distinct) return distinct;
      const std::vector<Component*> in_tables = group.sparse ? table_components_of(group) : std::vector<Component*>{};
      for (std::size_t row = 0; !in_tables.empty() && row < group.size(); ++row) {
        std::vector<Component*>& more = no_longer_sparse_[group.entity(row)];
        more.insert(more.end(), in_tables.begin(), in_tables.end());
      }
    }
    for (const SavedGroup& group : loading_.contents.groups()) {
      if (Result<void> placed = group.sparse ? Result<void>{} : place(group); !placed) return placed;
    }
    for (TableState& table : state_.tables) {
      for (ValueList& column : table.columns) {
        column.make_room(table.ids.size());
        while (column.size() < table.ids.size()) Decoder::append_blank(column);
      }
    }
    // Moved fields come first, so that a conversion sees them.
    for (const auto fill : {&EntityLoader::fill_moved, &EntityLoader::fill_own}) {
      for (const SavedGroup& group : loading_.contents.groups()) {
        for (const SavedColumn& column : group.columns) {
          if (Result<void> filled = (this->*fill)(ids_of(group), column); !filled) return filled;
        }
      }
    }
    state_.directory.copy_from(directory_);
    std::ranges::sort(state_.tables, &precedes, &TableState::components);
    return {};
  }

 private:
  /// The id of a table in the state, which is one more than its index until the tables are sorted.
  Result<TableId> table_of(std::vector<Component*> components) {
    std::ranges::sort(components, NameOrder{});
    const auto is_merged = [this](const Component* one, const Component* other) {
      return one == other && receivers_.contains(one);
    };
    components.erase(std::unique(components.begin(), components.end(), is_merged), components.end());
    if (std::ranges::adjacent_find(components) != components.end()) return damaged("an entity has a component twice");
    if (const auto found = table_ids_.find(components); found != table_ids_.end()) return found->second;
    if (state_.tables.size() == loading_.engine.tables.limits.tables) return table_limit(nullptr);
    const auto id = static_cast<TableId>(state_.tables.size() + 1);
    state_.tables.emplace_back(components, id, *state_.allocator);
    return table_ids_.emplace(std::move(components), id).first->second;
  }

  [[nodiscard]] Result<void> check_moves(const SavedGroup& group) const {
    std::set<std::pair<const Component*, std::string_view>> filled;
    for (const SavedColumn& column : group.columns) {
      for (const TypeMap::Move& move : loading_.types[column.name].moves) {
        for (const MigrationRules::Move& field : move.fields) {
          if (!filled.emplace(move.component, field.to_field).second)
            return mismatch(move.component->type.name,
                            "two saved fields of one entity would move to " + field.to_field);
        }
      }
    }
    return {};
  }

  /// What the group's components have become, as far as that is stored in tables.
  std::vector<Component*> table_components_of(const SavedGroup& group) {
    std::vector<Component*> components;
    for (const SavedColumn& column : group.columns) {
      const TypeMap::Target& target = loading_.types[column.name];
      if (target.component != nullptr && !target.component->sparse) components.push_back(target.component);
      for (const TypeMap::Move& move : target.moves) {
        receivers_.insert(move.component);
        if (!move.component->sparse) components.push_back(move.component);
      }
    }
    return components;
  }

  Result<void> place(const SavedGroup& group) {
    const std::vector<Component*> components = table_components_of(group);
    std::optional<Result<TableId>> usual;
    for (std::size_t row = 0; row < group.size(); ++row) {
      const Entity entity = group.entity(row);
      const auto more = no_longer_sparse_.find(entity);
      if (more != no_longer_sparse_.end()) {
        more->second.insert(more->second.end(), components.begin(), components.end());
      } else if (!usual) {
        usual = table_of(components);
      }
      const Result<TableId> table = more != no_longer_sparse_.end() ? table_of(more->second) : *usual;
      Result<void> added = table.and_then([&](TableId id) { return add(entity, id); });
      if (!added) return added;
    }
    return {};
  }

  Result<void> add(Entity entity, TableId table) {
    Vector<Entity>& ids = state_.tables[table - 1].ids;
    if (ids.size() == max_rows) return too_many_rows();
    const Cell cell = directory_.claim(entity, entity_count_);
    if (cell == Cell::none) return damaged("the id " + to_string(entity) + " is not valid, or its slot is taken twice");
    directory_.occupy(cell, {entity, table, static_cast<Row>(ids.size())});
    ids.push_back(entity);
    return {};
  }

  /// Where an entity's value goes.
  std::byte* room_for(const Component& component, Cell cell) {
    if (component.sparse) {
      ComponentState& own = state_.components[component.index];
      if (receivers_.contains(&component)) {
        const auto [row, is_new] = sparse_rows_.try_emplace({&component, cell}, own.sparse_values.size());
        if (!is_new) return own.sparse_values.at(row->second);
      }
      own.sparse_values.make_room(1);
      own.sparse_cells.push_back(cell);
      Decoder::append_blank(own.sparse_values);
      return own.sparse_values.at(own.sparse_values.size() - 1);
    }
    const Record record = directory_.record(cell);
    return state_.tables[record.table() - 1].column(component)->at(record.row());
  }

  Result<void> decode(const Decoder& decoder, std::string_view bytes, const Component& component, Cell cell) {
    return decoder.decode(bytes, room_for(component, cell)).transform_error([&](Error error) {
      error.entity = directory_.entity_at(cell);
      return error;
    });
  }

  Result<void> fill_moved(const Rows& ids, const SavedColumn& column) {
    const ColumnRows& rows = rows_of(column);
    for (const TypeMap::Move& move : loading_.types[column.name].moves) {
      for (std::size_t row = 0; row < ids.count; ++row) {
        const Cell cell = directory_.find(ids.entity(row));
        if (cell == Cell::none) return damaged(std::string{column.name} + " lists an entity that is dead");
        if (Result<void> decoded = decode(move.decoder, (*rows.values)[row], *move.component, cell); !decoded)
          return decoded;
      }
    }
    return {};
  }

  Result<void> fill_own(const Rows& ids, const SavedColumn& column) {
    const ColumnRows& rows = rows_of(column);
    const auto& [component, decoder, moves] = loading_.types[column.name];
    if (component == nullptr) return {};
    ComponentState& own = state_.components[component->index];
    const std::size_t cell_count = directory_.cell_count();
    const bool has_order = rows.next_sources != nullptr && component->mirror() != nullptr;
    const bool has_stamps = rows.stamps != nullptr && component->changes;
    if (has_order) own.next_source.resize(cell_count);
    if (has_stamps) own.stamps.by_cell.resize(cell_count, {state_.clock, state_.clock});
    // A table cannot list an entity twice, or it would have had no slot.
    std::vector<bool> listed(column.type->sparse ? cell_count : 0);

    for (std::size_t row = 0; row < ids.count; ++row) {
      const Cell cell = directory_.find(ids.entity(row));
      const auto index = static_cast<std::size_t>(cell);
      if (cell == Cell::none || (!listed.empty() && listed[index]))
        return damaged(std::string{column.name} + " lists an entity that is dead, or lists it twice");
      if (!listed.empty()) listed[index] = true;
      if (Result<void> decoded = decode(*decoder, (*rows.values)[row], *component, cell); !decoded) return decoded;
      if (has_order) own.next_source[index] = directory_.find(rows.next_sources->entity(row));
      if (has_stamps) own.stamps.by_cell[index] = stamps_of(ByteReader{(*rows.stamps)[row]});
    }
    return {};
  }

  [[nodiscard]] Stamps stamps_of(ByteReader ranks) const noexcept {
    const auto next = [&] { return std::clamp<Stamp>(ranks.get<std::uint32_t>(), 1, state_.clock); };
    return {next(), next()};
  }

  const Loading& loading_;
  State& state_;
  Directory directory_{*state_.allocator};
  std::size_t entity_count_ = loading_.contents.entity_count();
  std::map<std::vector<Component*>, TableId, decltype(&precedes)> table_ids_{&precedes};
  std::unordered_map<Entity, std::vector<Component*>> no_longer_sparse_;
  std::set<const Component*> receivers_;  ///< Of moved fields. They can get parts of one value from several columns.
  std::map<std::pair<const Component*, Cell>, Row> sparse_rows_;  ///< Of those.
};

}  // namespace

Result<void> load_entities(const Loading& loading) { return EntityLoader{loading}.run(); }

}  // namespace tock::detail

#include "contents.hpp"

#include <tock/core/hash.hpp>

#include "core_state.hpp"

#include <algorithm>
#include <bit>
#include <tuple>
#include <unordered_map>

namespace tock::detail {

/// Finds parts of one kind that are asked for in key order, without a search for each.
class Contents::Cursor {
 public:
  Cursor(const Image& image, PartKind kind) : next_{image.lower_bound({kind})}, end_{image.end()}, kind_{kind} {}

  /// Null if there is none.
  [[nodiscard]] const Rows* find(const Owners& owner, const std::string& type) noexcept {
    for (; next_ != end_ && next_->first.kind == kind_; ++next_) {
      const std::strong_ordering order = std::tie(next_->first.owner, next_->first.type) <=> std::tie(owner, type);
      if (std::is_eq(order)) return &(next_++)->second;
      if (std::is_gt(order)) break;
    }
    return nullptr;
  }

 private:
  Image::const_iterator next_;
  Image::const_iterator end_;
  PartKind kind_;
};

struct Contents::ColumnCursors {
  Cursor values;
  Cursor next_sources;
  Cursor stamps;
};

Result<Contents> Contents::of(const Image& image) {
  Contents contents{image};
  ByteReader clock{contents.only_row({PartKind::clock})};
  contents.clock_ = {clock.get<std::uint64_t>(), clock.get<std::uint64_t>(),
                     std::bit_cast<float>(clock.get<std::uint32_t>()), clock.get<std::uint32_t>(),
                     clock.get<std::uint64_t>()};
  if (!clock.finished()) return damaged("the state has no clock");

  std::optional<Error> fault;
  contents.each(PartKind::type, [&](const PartKey& key, const Rows& rows) {
    if (std::optional<SavedType> type = parse_type(rows.bytes)) {
      contents.types_->emplace(key.type, std::move(*type));
    } else {
      fault = damaged("the layout of " + key.type + " is malformed, or past the limits");
    }
  });
  ColumnCursors cursors{{image, PartKind::values}, {image, PartKind::next_sources}, {image, PartKind::stamps}};
  contents.each(PartKind::ids, [&](const PartKey& key, const Rows& ids) {
    if (!fault && !contents.add_group(key, ids, cursors)) fault = damaged("the columns of a table do not fit together");
  });
  if (fault) return std::move(*fault);
  contents.each(PartKind::resource, [&](const PartKey& key, const Rows& rows) {
    contents.resources_.emplace(key.type, contents.value(key.type, rows.bytes));
  });
  contents.each(PartKind::event_values, [&](const PartKey& key, const Rows& rows) { contents.add_events(key, rows); });
  return contents;
}

/// A load reports those that do not fit.
void Contents::add_events(const PartKey& key, const Rows& values) {
  const auto known = types_->find(key.type);
  const Rows* const targets = find({PartKind::event_targets, key.owner, key.type});
  if (known == types_->end() || targets == nullptr || targets->width != sizeof(Entity) ||
      targets->count != values.count || values.width != known->second.layout.size.value_or(Rows::ragged))
    return;
  SavedGroup& group = events_.emplace_back(Internals::make<SavedGroup>(*targets));
  group.columns.push_back(Internals::make<SavedColumn>(key.type, known->second, ColumnRows{&values, nullptr, nullptr}));
}

bool Contents::add_group(const PartKey& key, const Rows& ids, ColumnCursors& cursors) {
  const std::vector<std::string>& names = key.owner.names();
  if (ids.width != sizeof(Entity) || std::ranges::adjacent_find(names, std::greater_equal{}) != names.end())
    return false;
  const auto fits = [&](const Rows* rows, std::size_t width) {
    return rows != nullptr && rows->count == ids.count && rows->width == width;
  };
  SavedGroup& group = groups_.emplace_back(Internals::make<SavedGroup>(ids));
  group.columns.reserve(names.size());
  for (const std::string& name : names) {
    const auto known = types_->find(name);
    if (known == types_->end()) return false;
    const SavedType& type = known->second;
    const Rows* const next_sources = type.mirror.empty() ? nullptr : cursors.next_sources.find(key.owner, name);
    const ColumnRows rows{cursors.values.find(key.owner, name), next_sources, cursors.stamps.find(key.owner, name)};
    group.columns.push_back(Internals::make<SavedColumn>(name, type, rows));
    group.sparse = type.sparse;
    if (!fits(rows.values, type.layout.size.value_or(Rows::ragged)) || (type.sparse && key.owner.size() != 1) ||
        (!type.mirror.empty() && !fits(rows.next_sources, sizeof(Entity))) ||
        (rows.stamps != nullptr && !fits(rows.stamps, 8))) {
      return false;
    }
  }
  return true;
}

const Rows* Contents::find(const PartKey& key) const noexcept {
  const auto found = image_->find(key);
  return found != image_->end() ? &found->second : nullptr;
}

std::string_view Contents::only_row(const PartKey& key) const noexcept {
  const Rows* const rows = find(key);
  return rows != nullptr && rows->count != 0 ? (*rows)[0] : std::string_view{};
}

SavedValue Contents::value(std::string_view type, std::string_view bytes) const noexcept {
  const auto found = types_->find(type);
  return found != types_->end() ? SavedValue(found->second.layout, bytes) : SavedValue{};
}

namespace {

/// One component of one entity.
struct ValueAt {
  const SavedColumn* column;
  std::size_t row;
};

/// Adds the components of one row, and keeps name order.
void add_fields(std::vector<ValueAt>& fields, const SavedGroup& group, std::size_t row) {
  const auto name_of = [](const ValueAt& field) { return field.column->name; };
  for (const SavedColumn& column : group.columns)
    fields.insert(std::ranges::upper_bound(fields, column.name, {}, name_of), {&column, row});
}

using SparseFields = std::unordered_map<Entity, std::vector<ValueAt>>;

std::uint64_t hash_fields(std::string_view id, const std::vector<ValueAt>& fields, Bytes& bytes) {
  std::uint64_t seed = 0;
  bytes = id;
  for (const auto& [column, row] : fields) {
    seed = stable_hash(column->name, seed);
    bytes += (*rows_of(*column).values)[row];
  }
  return stable_hash(bytes, seed);
}

RowPiece piece_of(const Rows& rows) noexcept { return {rows.bytes.data(), rows.width, rows.width}; }

std::uint64_t sum_of_table(const SavedGroup& table, const SparseFields& sparse) {
  std::vector<RowPiece> pieces{piece_of(ids_of(table))};
  std::uint64_t seed = 0;
  bool flat = true;
  for (const SavedColumn& column : table.columns) {
    seed = stable_hash(column.name, seed);
    flat = flat && rows_of(column).values->width != Rows::ragged;
    pieces.push_back(piece_of(*rows_of(column).values));
  }
  std::uint64_t sum = flat ? sum_of_rows(pieces, table.size(), seed) : 0;
  if (flat && sparse.empty()) return sum;

  std::vector<ValueAt> fields;
  Bytes bytes;
  for (std::size_t row = 0; row < table.size(); ++row) {
    const auto more = sparse.find(table.entity(row));
    if (flat && more == sparse.end()) continue;
    fields.clear();
    if (flat) {
      add_fields(fields, table, row);
      sum -= hash_fields(ids_of(table)[row], fields, bytes);
    }
    fields.clear();
    if (more != sparse.end()) fields = more->second;
    add_fields(fields, table, row);
    sum += hash_fields(ids_of(table)[row], fields, bytes);
  }
  return sum;
}

}  // namespace

std::uint64_t Contents::checksum() const {
  std::uint64_t sum = clock_term(clock_.tick, clock_.seed);
  each(PartKind::resource, [&](const PartKey& key, const Rows& rows) { sum += resource_term(key.type, rows.bytes); });
  each(PartKind::keeper, [&](const PartKey& key, const Rows& rows) { sum += keeper_term(key.type, rows.bytes); });
  SparseFields sparse;
  for (const SavedGroup& group : groups_) {
    for (std::size_t row = 0; group.sparse && row < group.size(); ++row)
      add_fields(sparse[group.entity(row)], group, row);
    for (const SavedColumn& column : group.columns) {
      if (rows_of(column).next_sources == nullptr) continue;
      sum += sum_of_rows(std::array{piece_of(ids_of(group)), piece_of(*rows_of(column).next_sources)}, group.size(),
                         stable_hash(column.type->mirror));
    }
  }
  for (const SavedGroup& group : groups_) sum += group.sparse ? 0 : sum_of_table(group, sparse);
  return sum;
}

}  // namespace tock::detail

#include "chunk_hasher.hpp"

#include <tock/core/detail/reflect.hpp>
#include <tock/core/hash.hpp>

#include "../support/bytes.hpp"
#include "fixed_copy.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace tock::detail {
namespace {

/// Calls `visit(row, value)` for each of the column's values.
template <class Visit>
void for_each_value(const HashedColumn& column, std::size_t rows, const Visit& visit) {
  const std::byte* const first = column.first;
  const std::size_t stride = column.stride;
  if (first != nullptr) {
    for (std::size_t row = 0; row < rows; ++row) visit(row, first + row * stride);
  } else {
    for (const auto [row, value] : column.holders) visit(row, value);
  }
}

}  // namespace

std::uint64_t ChunkHasher::sum(std::span<const Entity> ids, std::span<const HashedColumn> columns) {
  const auto is_flat = [](const HashedColumn& column) { return column.first != nullptr && column.fields->is_flat(); };
  if (little_endian && std::ranges::all_of(columns, is_flat)) return sum_of_flat(ids, columns);

  static const FieldPlan id_fields{value_type_of<Entity>};
  const HashedColumn id_column{{}, &id_fields, reinterpret_cast<const std::byte*>(ids.data()), sizeof(Entity)};
  kinds_.assign(ids.size(), 0);
  seeds_.assign(1, 0);
  common_size_ = 0;
  cursors_.assign(ids.size(), 0);
  encoded_.clear();
  encoded_ends_.assign(1, 0);
  measure(id_column, ids.size());
  for (const HashedColumn& column : columns) {
    add_name(column);
    measure(column, ids.size());
  }

  std::size_t size = 0;
  for (std::size_t& cursor : cursors_) size += common_size_ + std::exchange(cursor, size);
  rows_.clear();
  const char* const bytes = rows_.extend(size);
  next_encoded_ = 0;
  write(id_column, ids.size());
  for (const HashedColumn& column : columns) write(column, ids.size());
  return sum_of_uneven_rows(bytes, cursors_, kinds_, seeds_);
}

std::uint64_t ChunkHasher::sum_of_flat(std::span<const Entity> ids, std::span<const HashedColumn> columns) {
  pieces_.assign(1, {ids.data(), sizeof(Entity), sizeof(Entity)});
  std::uint64_t seed = 0;
  for (const HashedColumn& column : columns) {
    seed = stable_hash(column.name, seed);
    for (const FieldPlan::Step& step : column.fields->steps())
      pieces_.push_back({column.first + step.offset, column.stride, step.size});
  }
  return sum_of_rows(pieces_, ids.size(), seed);
}

void ChunkHasher::add_name(const HashedColumn& column) {
  if (column.first != nullptr) {
    for (std::uint64_t& seed : seeds_) seed = stable_hash(column.name, seed);
    return;
  }
  next_kinds_.assign(seeds_.size(), 0);
  for (const SparseValue& holder : column.holders) {
    std::uint32_t& kind = kinds_[holder.row];
    if (next_kinds_[kind] == 0) {
      next_kinds_[kind] = static_cast<std::uint32_t>(seeds_.size());
      seeds_.push_back(stable_hash(column.name, seeds_[kind]));
    }
    kind = next_kinds_[kind];
  }
}

void ChunkHasher::measure(const HashedColumn& column, std::size_t rows) {
  if (!column.fields->is_flat()) {
    constexpr std::size_t ahead = 8;
    const std::size_t count = column.first != nullptr ? rows : column.holders.size();
    encoded_ends_.resize(encoded_ends_.size() + count);
    std::size_t* end = &encoded_ends_.back() - count;
    for_each_value(column, rows, [&](std::size_t row, const std::byte* value) {
      if (column.first != nullptr && row + ahead < rows) column.fields->prefetch(value + ahead * column.stride);
      column.fields->append(value, encoded_);
      cursors_[row] += encoded_.size() - *end;
      *++end = encoded_.size();
    });
    return;
  }
  std::size_t size = 0;
  for (const FieldPlan::Step& step : column.fields->steps()) size += step.size;
  if (column.first != nullptr) common_size_ += size;
  for (const SparseValue& holder : column.holders) cursors_[holder.row] += size;
}

void ChunkHasher::write(const HashedColumn& column, std::size_t rows) {
  char* const bytes = rows_.data();
  std::size_t* const cursors = cursors_.data();
  if (!column.fields->is_flat()) {
    for_each_value(column, rows, [&](std::size_t row, const std::byte* /*value*/) {
      const std::size_t start = encoded_ends_[next_encoded_++];
      const std::size_t size = encoded_ends_[next_encoded_] - start;
      copy_bytes(bytes + cursors[row], encoded_.data() + start, size);
      cursors[row] += size;
    });
    return;
  }
  for (const FieldPlan::Step& step : column.fields->steps()) {
    with_fixed_copy(step.size, [&](auto copy) {
      for_each_value(column, rows, [=, offset = step.offset](std::size_t row, const std::byte* value) {
        copy(bytes + std::exchange(cursors[row], cursors[row] + copy.size), value + offset);
      });
    });
  }
}

}  // namespace tock::detail

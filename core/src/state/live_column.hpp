#pragma once

#include "../storage/table.hpp"

#include <cstddef>

namespace tock::detail {

/// One column of a world's table or sparse set, with what it takes to tell where a saved copy differs.
struct LiveColumn {
  LiveColumn(Table& table, std::size_t column) noexcept
      : values{table.columns()[column]},
        size{table.size()},
        fields{table.components()[column]->fields()},
        chunks{table.chunks()},
        index{1 + column} {}

  explicit LiveColumn(const Component& sparse) noexcept
      : values{sparse.sparse->values()},
        size{sparse.sparse->size()},
        fields{sparse.fields()},
        chunks{sparse.sparse->chunks()},
        index{1} {}

  /// See `RowChunks::for_each_difference`.
  template <class Visit>
  void for_each_difference(const SavedVersions& saved, Row rows, const Visit& visit) const {
    chunks.for_each_difference(saved, index, rows, visit);
  }

  Column& values;
  Row size;
  const FieldPlan* fields;
  const RowChunks& chunks;
  std::size_t index;  ///< Among the columns of `chunks`.
};

}  // namespace tock::detail

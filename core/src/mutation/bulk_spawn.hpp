#pragma once

#include "pipeline.hpp"

#include <span>
#include <vector>

// The short way for a direct bulk spawn that nothing watches: values are made in their columns, with no commands.
namespace tock::detail {

/// The table for `count` such spawns, or null. It has room for them already, so no value that the game may be reading
/// moves. `columns` is given the place of each part's first value.
[[nodiscard]] Table* find_room(Pipeline& pipeline, const Shape& shape, std::size_t count,
                               std::vector<std::byte*>& columns);

/// Brings to life the entities whose values follow the table's last row. Their ids must ascend, be vacant and have one
/// epoch. Returns how many, which is fewer only if the world is full.
[[nodiscard]] std::size_t admit_rows(Pipeline& pipeline, Table& table, std::span<const Entity> ids);

}  // namespace tock::detail

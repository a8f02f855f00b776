#pragma once

#include <tock/commands/detail/lanes.hpp>
#include <tock/commands/executor.hpp>
#include <tock/core/world.hpp>

#include <cstddef>

namespace tock {

/// `World::each` spread over an executor's threads. `function` follows the rules of a per-entity system, and cannot
/// record commands.
template <class Function>
Result<void> parallel_each(World& world, Executor& executor, Function function) {
  detail::check_lane_safety<Function>();
  using Loop = detail::RowLoop<detail::ParametersOf<Function>>;
  static_assert(!Loop::systems_only, "tock: only a system can take this parameter");

  auto run_table = [&](const detail::Chunk& table) {
    const std::size_t lanes = detail::lane_count(table.end, detail::default_grain);
    executor.run(lanes, [&](std::size_t lane, std::size_t /*thread*/) {
      detail::Chunk chunk = table;
      chunk.begin = detail::lane_start(table.end, lanes, lane);
      chunk.end = detail::lane_start(table.end, lanes, lane + 1);
      Loop::run(function, chunk);
    });
  };
  const detail::ChunkVisitor visit = [](void* erased, const detail::Chunk& table) {
    (*static_cast<decltype(run_table)*>(erased))(table);
  };
  return detail::visit_chunks(world, Loop::terms, visit, &run_table);
}

}  // namespace tock

#include "bulk_spawn.hpp"

#include <algorithm>

namespace tock::detail {

namespace {

/// Whether all that a spawn does is to put the values that it names into a table.
bool only_copies(const Transition& transition) noexcept {
  const auto is_written = [](const Transition::ColumnStep& step) {
    return step.kind == Transition::ColumnStep::Kind::write;
  };
  return transition.only_moves_rows() && std::ranges::all_of(transition.steps, is_written);
}

}  // namespace

Table* find_room(Pipeline& pipeline, const Shape& shape, std::size_t count, std::vector<std::byte*>& columns) {
  if (pipeline.block_limit == 1 || !pipeline.listeners.empty() || pipeline.in_local_schedule || shape.owns_values)
    return nullptr;
  Plan* const plan = pipeline.plans.obtain(shape);
  const Transition* const transition = plan != nullptr ? plan->transition(no_table, Cell::none) : nullptr;
  if (transition == nullptr || !only_copies(*transition) || transition->to->room() < count) return nullptr;
  Table& table = *transition->to;
  columns.resize(shape.parts.size());
  std::ranges::transform(shape.parts, columns.begin(), [&](const Part& part) {
    return table.column(*pipeline.registry.find(*part.type))->at(table.size());
  });
  return &table;
}

std::size_t admit_rows(Pipeline& pipeline, Table& table, std::span<const Entity> ids) {
  const PhaseScope scope{pipeline, Phase::applying};
  ++pipeline.structure_version;
  ++pipeline.command_version;
  Directory& directory = pipeline.directory;
  std::size_t done = 0;
  while (done < ids.size()) {
    const Cell first = directory.claim(ids[done]);
    if (first == Cell::none) break;

    const std::uint32_t base = static_cast<std::uint32_t>(first) & ~63U;
    const Place word = place_of(ids[done]) & ~Place{63};
    const std::size_t before = done;
    Table::Appender rows{table};
    std::uint64_t taken = 0;
    for (; done < ids.size() && place_of(ids[done]) - word < 64; ++done) {
      const Entity entity = ids[done];
      const auto offset = static_cast<std::uint32_t>(place_of(entity) - word);
      taken |= std::uint64_t{1} << offset;
      directory.update(Cell{base + offset}, rows.stage(entity));
    }
    rows.keep(static_cast<Row>(done - before));
    directory.occupy_around(first, taken, done - before);
  }
  return done;
}

}  // namespace tock::detail

#include "move_queue.hpp"

#include <tock/core/prefetch.hpp>

#include <bit>

namespace tock::detail {
namespace {

void prefetch_values(const Transition::ColumnStep& step, Row row, SizesBefore sizes) noexcept {
  if (step.from != nullptr) {
    prefetch_to_write(step.from->at(row));
    prefetch_to_write(step.from->at(row + 1) - 1);
    prefetch_to_write(step.from->at(sizes.from - 1));
  }
  if (step.to != nullptr)
    prefetch_to_write(step.to->at(step.kind == Transition::ColumnStep::Kind::overwrite ? row : sizes.to));
}

}  // namespace

void MoveQueue::commit(std::size_t share, std::size_t share_count) const noexcept {
  TOCK_ASSERT(std::has_single_bit(share_count) && share < share_count && share_count <= most_shares);
  constexpr std::size_t ahead = 8;
  const auto is_own = [&](const Transition::ColumnStep& step) { return (step.share & (share_count - 1)) == share; };
  const std::span<const Move> moves{moves_};
  for (std::size_t index = 0; index < moves.size(); ++index) {
    if (index + 2 * ahead < moves.size()) prefetch_to_read(moves[index + 2 * ahead].transition->steps.data());
    if (index + ahead < moves.size()) {
      const Move& later = moves[index + ahead];
      for (const Transition::ColumnStep& step : later.transition->steps) {
        if (is_own(step)) prefetch_values(step, later.row, later.sizes);
      }
    }
    const auto& [transition, payload, row, sizes] = moves[index];
    for (const Transition::ColumnStep& step : transition->steps) {
      if (is_own(step)) move_column(step, row, 1, sizes, {payload, 0});
    }
  }
}

}  // namespace tock::detail

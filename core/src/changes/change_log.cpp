#include "change_log.hpp"

#include <tock/core/detail/shape.hpp>

#include "../support/reserve.hpp"

#include <algorithm>

namespace tock::detail {

ChangeLog::ChangeLog(Storage& storage, Allocator& allocator) noexcept
    : storage_{&storage}, stamps_{allocator}, removals_{no_value, allocator} {}

void ChangeLog::grow(Cell cell) {
  const std::size_t size = align_up(index(cell) + 1, Directory::page_size);
  reserve_for(stamps_, size);
  stamps_.resize(size);
  storage_->stamps = stamps_.data();
}

void ChangeLog::make_room_for(std::size_t cell_count) {
  if (cell_count > stamps_.size()) grow(static_cast<Cell>(cell_count - 1));
}

void ChangeLog::assign(std::span<const Stamps> stamps, std::size_t holders, Stamp now) noexcept {
  if (stamps.empty()) std::ranges::fill(stamps_, Stamps{now, now});
  std::ranges::copy(stamps.first(std::min(stamps.size(), stamps_.size())), stamps_.begin());
  holders_ = holders;
}

void ChangeLog::shrink(std::size_t cell_count) {
  shrink_to(stamps_, cell_count);
  storage_->stamps = stamps_.data();
  if (lists_removals() && holders_ != 0) return;
  removals_.shrink();
}

}  // namespace tock::detail

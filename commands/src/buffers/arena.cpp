#include "arena.hpp"

#include <algorithm>
#include <new>
#include <utility>

namespace tock::detail {

/// The header of one allocation.
struct Block {
  // Two links, since a thread that lost the race for a block may still read the first while the winner writes the
  // other.
  Block* next_spare = nullptr;
  Block* next_used = nullptr;
  std::size_t size = 0;
};

namespace {
constexpr std::size_t usual_size = std::size_t{32} * 1024 - sizeof(Block);
}

void BlockPool::free(Block* block) noexcept {
  allocator_->deallocate(block, sizeof(Block) + block->size, alignof(Block));
}

void BlockPool::free_spares() noexcept {
  for (Block* block = spare_.exchange(nullptr); block != nullptr;) free(std::exchange(block, block->next_spare));
}

Block* BlockPool::take(std::size_t bytes) {
  if (bytes <= usual_size) {
    // Nothing is pushed while threads pop, so a block cannot come back to fool the exchange.
    Block* block = spare_.load(std::memory_order_relaxed);
    while (block != nullptr && !spare_.compare_exchange_weak(block, block->next_spare, std::memory_order_relaxed)) {
    }
    if (block != nullptr) return block;
  }
  const std::size_t size = std::max(bytes, usual_size);
  return ::new (allocator_->allocate(sizeof(Block) + size, alignof(Block))) Block{.size = size};
}

void BlockPool::give_back(Block* block) noexcept {
  if (block->size != usual_size) return free(block);
  block->next_spare = spare_.load(std::memory_order_relaxed);
  spare_.store(block, std::memory_order_relaxed);
}

std::span<std::byte> Arena::lend(std::size_t bytes) {
  if (rest_.size() >= bytes) return std::exchange(rest_, {});
  Block* const block = pool_->take(bytes);
  block->next_used = std::exchange(used_, block);
  return {reinterpret_cast<std::byte*>(block + 1), block->size};
}

void Arena::rewind() noexcept {
  while (used_ != nullptr && (used_->next_used != nullptr || used_->size != usual_size))
    pool_->give_back(std::exchange(used_, used_->next_used));
  rest_ = {};
  if (used_ != nullptr) rest_ = {reinterpret_cast<std::byte*>(used_ + 1), used_->size};
}

void Arena::recycle() noexcept {
  while (used_ != nullptr) pool_->give_back(std::exchange(used_, used_->next_used));
  rest_ = {};
}

}  // namespace tock::detail

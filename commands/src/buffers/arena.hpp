#pragma once

#include <tock/core/allocator.hpp>

#include <atomic>
#include <cstddef>
#include <span>

namespace tock::detail {

struct Block;

/// Spare blocks of command memory. Any thread may take one, and they come back only while no thread is recording.
class BlockPool {
 public:
  explicit BlockPool(Allocator& allocator) noexcept : allocator_{&allocator} {}
  BlockPool(const BlockPool&) = delete;
  BlockPool& operator=(const BlockPool&) = delete;
  ~BlockPool() { free_spares(); }

  [[nodiscard]] Block* take(std::size_t bytes);
  void give_back(Block* block) noexcept;
  void free_spares() noexcept;

 private:
  void free(Block* block) noexcept;

  Allocator* allocator_;
  std::atomic<Block*> spare_{nullptr};
};

/// The blocks that one thread has recorded into. On a cache line of its own.
class alignas(64) Arena {
 public:
  explicit Arena(BlockPool& pool) noexcept : pool_{&pool} {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() { recycle(); }

  /// At least `bytes` of memory, for one tape alone. So a thread that starts another lane while it waits inside one
  /// gets a separate block for it.
  [[nodiscard]] std::span<std::byte> lend(std::size_t bytes);

  /// Takes back the unused end of what was lent.
  void take_back(std::span<std::byte> rest) noexcept { rest_ = rest; }

  /// Returns every block to the pool. Their commands must be gone.
  void recycle() noexcept;
  /// The same, except that it keeps one block for the next commands.
  void rewind() noexcept;

 private:
  BlockPool* pool_;
  Block* used_ = nullptr;
  std::span<std::byte> rest_;
};

}  // namespace tock::detail

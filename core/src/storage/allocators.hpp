#pragma once

#include <tock/core/allocator.hpp>
#include <tock/core/component_type.hpp>

#include <atomic>
#include <memory>
#include <vector>

namespace tock::detail {

/// Counts what passes through it, and never returns null.
class Account final : public Allocator {
 public:
  /// Uses `operator new` if `source` is null.
  explicit Account(Allocator* source) noexcept : source_{source} {}

  [[nodiscard]] void* allocate(std::size_t size, std::size_t alignment) override;
  void deallocate(void* memory, std::size_t size, std::size_t alignment) noexcept override;

  [[nodiscard]] std::size_t bytes() const noexcept { return bytes_.load(std::memory_order_relaxed); }

 private:
  Allocator* source_;
  std::atomic<std::size_t> bytes_{0};
};

/// What buffers and snapshots need even if their world goes first. Unlike the world's address, no later world can have
/// the same, so it also tells which world they belong to.
struct WorldAllocators {
  explicit WorldAllocators(Allocator* source) noexcept
      : components{source},
        entities{source},
        side_storage{source},
        events{source},
        commands{source},
        snapshots{source} {}

  Account components;
  Account entities;
  Account side_storage;
  Account events;
  Account commands;
  Account snapshots;
  std::vector<std::shared_ptr<const ComponentType>> runtime_types;  ///< Each keeps alive what it points to.
};

}  // namespace tock::detail

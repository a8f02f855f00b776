#pragma once

#include <tock/core/allocator.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace tock::stress {

/// During its life, one allocation of the process fails. That covers `CheckedAllocator`, and `operator new` in a
/// program whose own asks `strikes`.
class AllocationFault {
 public:
  /// The allocation with this number fails, from one, and if it `lasts` so do all after it.
  AllocationFault(std::int64_t number, bool lasts) noexcept;
  AllocationFault(const AllocationFault&) = delete;
  AllocationFault& operator=(const AllocationFault&) = delete;
  ~AllocationFault();

  /// Counts an allocation, and tells whether it is to fail.
  [[nodiscard]] static bool strikes() noexcept;

  /// Keeps faults from this thread, for the harness's own bookkeeping.
  class Truce {
   public:
    explicit Truce(bool holds = true) noexcept;
    Truce(const Truce&) = delete;
    Truce& operator=(const Truce&) = delete;
    ~Truce();

   private:
    bool outer_;
  };
};

/// A world's allocator that obeys an `AllocationFault`, and keeps a balance.
class CheckedAllocator final : public Allocator {
 public:
  [[nodiscard]] void* allocate(std::size_t size, std::size_t alignment) override;
  void deallocate(void* memory, std::size_t size, std::size_t alignment) noexcept override;

  /// Whether all came back, with the size and the alignment that it had.
  [[nodiscard]] bool is_balanced() const noexcept { return balance_.load() == 0; }

 private:
  std::atomic<std::uint64_t> balance_{0};
};

}  // namespace tock::stress

#include "allocation_fault.hpp"

#include <new>
#include <utility>

namespace tock::stress {
namespace {

std::atomic<bool> fault_is_armed{false};
std::atomic<bool> fault_lasts{false};
std::atomic<std::int64_t> allocations_to_go{0};
thread_local bool in_truce = false;

std::uint64_t weight_of(std::size_t size, std::size_t alignment) noexcept {
  return size + (std::uint64_t{alignment} << 40U);
}

}  // namespace

AllocationFault::AllocationFault(std::int64_t number, bool lasts) noexcept {
  allocations_to_go = number;
  fault_lasts = lasts;
  fault_is_armed = true;
}

AllocationFault::~AllocationFault() { fault_is_armed = false; }

bool AllocationFault::strikes() noexcept {
  if (!fault_is_armed.load(std::memory_order_relaxed) || in_truce) return false;
  const std::int64_t left = --allocations_to_go;
  return left == 0 || (left < 0 && fault_lasts);
}

AllocationFault::Truce::Truce(bool holds) noexcept : outer_{std::exchange(in_truce, in_truce || holds)} {}
AllocationFault::Truce::~Truce() { in_truce = outer_; }

void* CheckedAllocator::allocate(std::size_t size, std::size_t alignment) {
  if (AllocationFault::strikes()) return nullptr;
  const AllocationFault::Truce counted_already;
  void* const memory = ::operator new(size, std::align_val_t{alignment});
  balance_.fetch_add(weight_of(size, alignment), std::memory_order_relaxed);
  return memory;
}

void CheckedAllocator::deallocate(void* memory, std::size_t size, std::size_t alignment) noexcept {
  balance_.fetch_sub(weight_of(size, alignment), std::memory_order_relaxed);
  ::operator delete(memory, std::align_val_t{alignment});
}

}  // namespace tock::stress

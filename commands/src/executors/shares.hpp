#pragma once

#include <tock/commands/executor.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <new>

namespace tock::detail {

/// Deals the indices of one run to threads. Each has a contiguous share, so that it meets the same rows every tick
/// while they are in its cache. Once that is done it helps with the others'.
class Shares {
 public:
  Shares(std::size_t count, std::size_t threads, bool backwards) noexcept : threads_{threads}, backwards_{backwards} {
    for (std::size_t thread = 0; thread < threads; ++thread) {
      Share& share = *::new (&room_[thread]) Share;
      share.taken.store(0, std::memory_order_relaxed);
      share.first = count / threads * thread + std::min(thread, count % threads);
      share.size = count / threads + (thread < count % threads ? 1 : 0);
    }
  }

  void work(const JobSystem::Job& job, std::size_t thread) {
    for (std::size_t turn = 0; turn < threads_; ++turn) {
      Share& share = *std::launder(reinterpret_cast<Share*>(&room_[(thread + turn) % threads_]));
      while (share.taken.load(std::memory_order_relaxed) < share.size) {
        const std::size_t place = share.taken.fetch_add(1, std::memory_order_relaxed);
        if (place < share.size) job(share.first + (backwards_ ? share.size - 1 - place : place), thread);
      }
    }
  }

 private:
  struct Share {
    std::atomic<std::size_t> taken;
    std::size_t first;
    std::size_t size;
  };
  /// Left as it is unless a thread needs it. Each has a cache line.
  struct alignas(64) Room {
    std::array<std::byte, sizeof(Share)> bytes;
  };

  std::size_t threads_;
  bool backwards_;
  std::array<Room, Executor::max_threads> room_;
};

}  // namespace tock::detail

#include <tock/commands/parallel_checksum.hpp>

#include "core_state.hpp"

#include <atomic>

namespace tock {

Result<std::uint64_t> parallel_checksum(const World& world, Executor& executor) {
  return detail::ChecksumTerms::of(detail::Engine::of(world)).transform([&](const detail::ChecksumTerms& terms) {
    std::atomic<std::uint64_t> sum{0};
    executor.run(terms.size(), [&](std::size_t index, std::size_t /*thread*/) { sum += terms[index]; });
    return sum.load();
  });
}

}  // namespace tock

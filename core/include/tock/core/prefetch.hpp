#pragma once

namespace tock {

/// Asks for the cache line at an address, which need not be valid. It changes nothing that can be seen.
inline void prefetch_to_read([[maybe_unused]] const void* address) noexcept {
#if defined(__GNUC__)
  __builtin_prefetch(address, 0);
#endif
}

/// The same for a line that is about to be written.
inline void prefetch_to_write([[maybe_unused]] const void* address) noexcept {
#if defined(__GNUC__)
  __builtin_prefetch(address, 1);
#endif
}

}  // namespace tock

// The support folder has small helpers that know nothing of worlds. It uses no other folder.
#pragma once

#include <cstdio>
#include <cstdlib>

/// Checks a precondition inside Tock, in debug and sanitizer builds. A user's mistake gets an `Error` instead.
#if defined(NDEBUG)
#define TOCK_ASSERT(condition) static_cast<void>(sizeof((condition) ? 1 : 0))
#else
#define TOCK_ASSERT(condition) \
  ((condition) ? static_cast<void>(0) : ::tock::detail::fail_assertion(#condition, __FILE__, __LINE__))
#endif

namespace tock::detail {

[[noreturn]] inline void fail_assertion(const char* condition, const char* file, int line) noexcept {
  std::fprintf(stderr, "tock: %s:%d: a bug in Tock: %s does not hold\n", file, line, condition);
  std::abort();
}

}  // namespace tock::detail

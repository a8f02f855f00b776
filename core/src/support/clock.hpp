#pragma once

#include <chrono>

namespace tock::detail {

using Clock = std::chrono::steady_clock;

inline double seconds(Clock::duration duration) noexcept { return std::chrono::duration<double>{duration}.count(); }

/// Cuts time into consecutive stretches.
class Stopwatch {
 public:
  /// The seconds since it was made or last asked.
  double lap() noexcept {
    const Clock::time_point start = last_;
    last_ = Clock::now();
    return seconds(last_ - start);
  }

 private:
  Clock::time_point last_ = Clock::now();
};

}  // namespace tock::detail

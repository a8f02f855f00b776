#pragma once

#include <cstddef>
#include <exception>
#include <limits>
#include <mutex>

namespace tock::detail {

/// Of the exceptions that numbered tasks throw on any thread, keeps the one with the lowest number. Whichever came
/// first in time would differ from run to run.
class FirstFailure {
 public:
  static constexpr std::size_t none = std::numeric_limits<std::size_t>::max();

  template <class Task>
  void attempt([[maybe_unused]] std::size_t number, const Task& task) noexcept {
#if defined(__cpp_exceptions)
    try {
      task();
    } catch (...) {
      const std::scoped_lock lock{mutex_};
      if (number > number_) return;
      number_ = number;
      exception_ = std::current_exception();
    }
#else
    task();
#endif
  }

  // Call these while no task is running.
  [[nodiscard]] std::size_t number() const noexcept { return number_; }
  void rethrow() const {
    if (number_ != none) std::rethrow_exception(exception_);
  }

 private:
  std::mutex mutex_;
  std::size_t number_ = none;
  std::exception_ptr exception_;
};

/// For work that may fail without harm, where nothing may be thrown.
template <class Task>
void ignore_exceptions(const Task& task) noexcept {
  FirstFailure{}.attempt(0, task);
}

}  // namespace tock::detail

#pragma once

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
#else
#include <cfenv>
#endif

namespace tock::detail {

/// A thread's rounding mode and its handling of denormals.
class FloatSettings {
 public:
#if defined(__x86_64__) || defined(_M_X64)
  // <cfenv> also saves the x87 unit, which takes as long as a short lane does.
  FloatSettings() noexcept : control_{_mm_getcsr()} {}

  void install() const noexcept {
    constexpr unsigned exception_flags = 0x3f;
    if (((_mm_getcsr() ^ control_) & ~exception_flags) != 0) _mm_setcsr(control_);
  }

 private:
  unsigned control_;
#else
  FloatSettings() noexcept { std::fegetenv(&environment_); }
  void install() const noexcept { std::fesetenv(&environment_); }

 private:
  std::fenv_t environment_{};
#endif
};

}  // namespace tock::detail

#pragma once

#if defined(__x86_64__) && defined(__GNUC__)
#include <xmmintrin.h>
#else
#include <cfenv>
#endif

namespace tock::detail {

/// A thread's rounding mode and its handling of denormals.
class FloatSettings {
 public:
#if defined(__x86_64__) && defined(__GNUC__)
  // <cfenv> saves all of the x87 unit, which takes as long as a short lane does. `long double` needs its control word.
  FloatSettings() noexcept : control_{_mm_getcsr()}, x87_control_{x87_control()} {}

  [[nodiscard]] bool is_like(const FloatSettings& other) const noexcept {
    return ((control_ ^ other.control_) & ~exception_flags) == 0 && x87_control_ == other.x87_control_;
  }
  void install() const noexcept {
    if (((_mm_getcsr() ^ control_) & ~exception_flags) != 0) _mm_setcsr(control_);
    if (x87_control() != x87_control_) __asm__ __volatile__("fldcw %0" : : "m"(x87_control_));
  }

 private:
  static constexpr unsigned exception_flags = 0x3f;

  static unsigned short x87_control() noexcept {
    unsigned short word = 0;
    __asm__ __volatile__("fnstcw %0" : "=m"(word));
    return word;
  }

  unsigned control_;
  unsigned short x87_control_;
#else
  FloatSettings() noexcept { std::fegetenv(&environment_); }
  [[nodiscard]] static bool is_like(const FloatSettings& /*other*/) noexcept { return false; }
  void install() const noexcept { std::fesetenv(&environment_); }

 private:
  std::fenv_t environment_{};
#endif
};

}  // namespace tock::detail

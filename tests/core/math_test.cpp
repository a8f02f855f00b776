#include "support/common.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

namespace test {
namespace {

namespace math = tock::math;

constexpr float endless = std::numeric_limits<float>::infinity();
constexpr double infinite_error = std::numeric_limits<double>::infinity();

// MinGW's own `sin` is wrong for large angles. There, only the hash of all results checks larger arguments.
#ifdef __MINGW32__
constexpr float largest_checked = 1000;
#else
constexpr float largest_checked = endless;
#endif

/// In units of the last place. A wrong sign of zero, or another NaN, counts as infinite.
double error_of(float got, double exact) {
  if (std::isnan(exact)) return std::bit_cast<std::uint32_t>(got) == 0x7fc00000 ? 0 : infinite_error;
  if (std::isnan(got) || std::signbit(got) != std::signbit(exact)) return infinite_error;
  const double size = std::min(std::abs(exact), 0x1p128);
  const double unit = std::ldexp(1.0, std::clamp(size == 0 ? -126 : std::ilogb(size), -126, 127) - 23);
  return std::abs(std::min(double{std::abs(got)}, 0x1p128) - size) / unit;
}

/// Special values, any bits, and everyday sizes.
std::vector<float> math_arguments(std::size_t count) {
  std::vector<float> arguments{std::numeric_limits<float>::quiet_NaN()};
  for (const float special : {0.0F, 1e-45F, 1e-39F, 0.5F, 0.99999994F, 1.0F, 1.0000001F, 2.0F, 3.0F, math::pi,
                              math::pi / 2, 88.8F, 104.0F, 0x1p20F, 16777215.0F, 0x1.f37c8ap95F, 3.4e38F, endless}) {
    arguments.push_back(special);
    arguments.push_back(-special);
  }
  Random random{count};
  while (arguments.size() < count) {
    arguments.push_back(std::bit_cast<float>(static_cast<std::uint32_t>(random.bits())));
    arguments.push_back(random.uniform(-1, 1));
    arguments.push_back(random.uniform(-100, 100));
  }
  return arguments;
}

TEST_CASE("the maths functions are within one unit in the last place, and keep their bits for good") {
  struct Unary {
    const char* name;
    float (*own)(float) noexcept;
    double (*exact)(double);
  };
  const std::array<Unary, 8> functions{{{"sin", &math::sin, [](double x) { return std::sin(x); }},
                                        {"cos", &math::cos, [](double x) { return std::cos(x); }},
                                        {"tan", &math::tan, [](double x) { return std::tan(x); }},
                                        {"asin", &math::asin, [](double x) { return std::asin(x); }},
                                        {"acos", &math::acos, [](double x) { return std::acos(x); }},
                                        {"atan", &math::atan, [](double x) { return std::atan(x); }},
                                        {"exp", &math::exp, [](double x) { return std::exp(x); }},
                                        {"log", &math::log, [](double x) { return std::log(x); }}}};
  std::vector<float> results;
  const auto check = [&](const char* name, float x, float y, float got, double exact) {
    if (error_of(results.emplace_back(got), exact) > 0.52) FAIL(name << " of " << x << ", " << y << " is " << got);
  };
  for (const float x : math_arguments(30'000)) {
    for (const auto& [name, own, exact] : functions) {
      if (std::abs(x) > largest_checked && std::isfinite(x)) {
        results.push_back(own(x));
      } else {
        check(name, x, 0, own(x), exact(x));
      }
    }
  }
  const std::vector<float> few = math_arguments(400);
  for (const float x : few) {
    for (const float y : few) {
      check("atan2", x, y, math::atan2(x, y), std::atan2(double{x}, double{y}));
      // A signalling NaN to the power of zero depends on the library.
      check("pow", x, y, math::pow(x, y), y == 0 || x == 1 ? 1 : std::pow(double{x}, double{y}));
    }
  }
  CHECK(tock::stable_hash(tock::stable_bytes(results)) == 0x7b34f5ffc7f71bb4U);
}

}  // namespace
}  // namespace test

// Compiled here, where fused multiply-add is off. All of it is part of `simulation_version`.
#include <tock/core/hash.hpp>
#include <tock/core/random.hpp>

#include <algorithm>
#include <bit>
#include <cfloat>

#if defined(__FAST_MATH__) || (defined(FLT_EVAL_METHOD) && FLT_EVAL_METHOD == 2)
#error "Tock's results would differ from other builds'. Compile it without -ffast-math, and not for the x87 unit."
#endif

namespace tock {

std::uint64_t detail::random_key(const WorldView& world, std::uint64_t name_hash) noexcept {
  return Random{Random{Random{world.seed}.bits() ^ name_hash}.bits() ^ world.tick}.bits();
}

Random::Random(Structure world, std::string_view name, Entity entity) noexcept
    : Random{detail::random_key(detail::Internals::of(world), stable_hash(name)) ^ entity.to_bits()} {}

std::uint64_t Random::below(std::uint64_t bound) noexcept {
  if (bound <= 1) return 0;
  const int spare_bits = std::countl_zero(bound - 1);
  for (;;) {
    if (const std::uint64_t drawn = bits() >> spare_bits; drawn < bound) return drawn;
  }
}

std::int32_t Random::between(std::int32_t least, std::int32_t most) noexcept {
  const std::int64_t low = std::min(least, most);
  const auto count = static_cast<std::uint64_t>(std::max(least, most) - low + 1);
  return static_cast<std::int32_t>(low + static_cast<std::int64_t>(below(count)));
}

float Random::uniform(float from, float to) noexcept { return from + (to - from) * uniform(); }

float Random::normal(float mean, float deviation) noexcept {
  float sum = -6;
  for (int i = 0; i < 12; ++i) sum += uniform();
  return mean + deviation * sum;
}

}  // namespace tock

#include "support/job_systems.hpp"

#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <set>

namespace test {

TEST_CASE("random numbers are those of SplitMix64") {
  // A seed is mixed first, which leaves zero as it is. These are the published outputs for that state.
  Random random{0};
  CHECK(random.bits() == 0xe220a8397b1dcdafU);
  CHECK(random.bits() == 0x6e789e6aa1b965f4U);
  CHECK(random.bits() == 0x06c45d188009454fU);
}

TEST_CASE("the distributions keep to their bounds and have the right shape") {
  constexpr int draws = 60'000;
  Random random{7};
  std::array<int, 6> faces{};
  double sum = 0;
  double squares = 0;
  int hits = 0;
  for (int i = 0; i < draws; ++i) {
    const int face = random.between(3, -2) + 2;
    ++faces.at(static_cast<std::size_t>(face));
    const double value = random.normal(10, 2) - 10;
    sum += value;
    squares += value * value;
    hits += random.chance(0.25F) ? 1 : 0;
  }
  for (const int count : faces) CHECK(std::abs(count - draws / 6) < 400);
  CHECK(std::abs(sum / draws) < 0.04);
  CHECK(std::abs(squares / draws - 4) < 0.1);
  CHECK(std::abs(hits - draws / 4) < 500);
  CHECK((random.below(0) == 0 && random.below(1) == 0 && random.between(4, 4) == 4));
  CHECK(random.between(std::numeric_limits<int>::min(), std::numeric_limits<int>::max()) != 0);

  std::set<Numbers> orders;
  for (int i = 0; i < 100; ++i) {
    Numbers deck{1, 2, 3};
    random.shuffle(deck);
    orders.insert(deck);
  }
  CHECK(orders.size() == 6);
}

TEST_CASE("a system's stream derives from the seed, the tick, its name and the entity") {
  const auto draws = [](std::uint64_t seed, const char* name) {
    return same_on_any_threads([=](Executor& threads) {
      World world{{.seed = seed}};
      const Entities all = spawn_armored(world, 50);
      Schedule schedule;
      schedule.each(name, [](Armor& armor, Random& random) { armor.value = random.between(0, 1 << 30); }).grain(3);
      Numbers drawn;
      for (int tick = 0; tick < 2; ++tick) {
        const int predicted = Random{world, name, all[9]}.between(0, 1 << 30);
        schedule.run(world, threads);
        CHECK(world.find<Armor>(all[9])->value == predicted);
        for (const int value : values_of<Armor>(world)) drawn.push_back(value);
      }
      return drawn;
    });
  };
  std::set<int> distinct;
  for (const Numbers& drawn : {draws(1, "a"), draws(2, "a"), draws(1, "b")})
    distinct.insert(drawn.begin(), drawn.end());
  CHECK(distinct.size() == 300);
}

}  // namespace test

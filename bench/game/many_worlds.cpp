// A server that runs all its matches with one schedule.
#include "../inputs.hpp"
#include "../results.hpp"
#include "benchmarks.hpp"
#include "components.hpp"

#include <string>
#include <vector>

namespace bench::game {
namespace {

constexpr u32 matches = 100;
constexpr u32 systems = 100;
constexpr u32 units = 100;

tock::Schedule make_schedule() {
  tock::Schedule schedule;
  schedule.set("think");
  schedule.set("act").after("think");
  for (u32 i = 0; i < systems; ++i) {
    schedule.each("system " + std::to_string(i), [](Health& health) { ++health.points; })
        .in_set(i < systems / 2 ? "think" : "act");
  }
  return schedule;
}

/// The matches take the schedules in turn.
class Server {
 public:
  explicit Server(u32 schedules) : worlds_(matches) {
    for (u32 i = 0; i < schedules; ++i) schedules_.push_back(make_schedule());
    for (tock::World& world : worlds_) world.spawn_many(units, [](std::size_t /*index*/) { return Health{}; }).value();
  }

  void tick() {
    for (std::size_t i = 0; i < worlds_.size(); ++i) schedules_[i % schedules_.size()].run(worlds_[i]);
    ++ticks_;
  }

  void check_matches() const {
    for (const tock::World& world : worlds_) {
      u64 total = 0;
      world.each([&](const Health& health) { total += u64(health.points); }).value();
      check(total == ticks_ * systems * units, "every system ran in every match");
    }
  }

 private:
  std::vector<tock::World> worlds_;
  std::vector<tock::Schedule> schedules_;
  u64 ticks_ = 0;
};

void many_worlds(const std::string& name) {
  Server shared{1};
  Server separate{matches};
  results().push_back(
      by_turns(name, matches, [&] { shared.tick(); }, "one for each", [&] { separate.tick(); }, std::nullopt));
  shared.check_matches();
  separate.check_matches();
}

}  // namespace

void register_many_worlds_benchmark() {
  add_benchmark("game/many_worlds", [] { many_worlds("game/many_worlds"); });
}

}  // namespace bench::game

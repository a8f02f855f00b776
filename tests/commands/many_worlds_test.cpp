// One schedule that runs many worlds, and one world that many schedules run.
#include "schedule/tick_plan_cache.hpp"
#include "support/common.hpp"

#include <algorithm>
#include <atomic>
#include <deque>
#include <new>
#include <optional>
#include <thread>

namespace test {
namespace {

class CountingHeap final : public tock::Allocator {
 public:
  void* allocate(std::size_t size, std::size_t alignment) override {
    ++allocations;
    bytes += size;
    return ::operator new(size, std::align_val_t{alignment});
  }

  void deallocate(void* memory, std::size_t size, std::size_t alignment) noexcept override {
    bytes -= size;
    ::operator delete(memory, std::align_val_t{alignment});
  }

  std::atomic<std::size_t> allocations{0};
  std::atomic<std::size_t> bytes{0};
};

/// Adds one to each `Armor` through an event. A plan for it takes an outbox and an inbox from the world's allocator.
Schedule make_payday() {
  Schedule schedule;
  schedule.each("pay", [](Entity self, Armor, tock::EventWriter<Coins> pay) { pay.send_to(self, Coins{1}); });
  schedule.each("earn", [](Armor& armor, tock::Inbox<Coins> paid) {
    for (const Coins& coins : paid) armor.value += coins.value;
  });
  return schedule;
}

World make_match(CountingHeap& heap) {
  World world{{.allocator = &heap}};
  world.spawn(Armor{}).value();
  return world;
}

}  // namespace

TEST_CASE("a schedule that takes turns between worlds is planned once for each") {
  CountingHeap heap;
  std::vector<World> worlds(20);
  for (World& world : worlds) world = make_match(heap);
  Schedule schedule = make_payday();
  const auto play = [&](int rounds) {
    for (int round = 0; round < rounds; ++round) {
      for (World& world : worlds) schedule.run(world);
    }
  };
  play(10);
  const std::size_t settled = heap.allocations;
  play(3);
  CHECK(heap.allocations == settled);
  for (const World& world : worlds) CHECK(values_of<Armor>(world) == Numbers{13});
}

TEST_CASE("an edit of a schedule reaches every world that it has run") {
  CountingHeap heap;
  World first = make_match(heap);
  World second = make_match(heap);
  Schedule schedule = make_payday();
  tock::ScheduleEntry triple = schedule.each("triple", [](Armor& armor) { armor.value *= 3; });
  for (World* world : {&first, &second}) schedule.run(*world);
  triple.before("pay");
  Schedule moved = std::move(schedule);
  for (World* world : {&first, &second}) {
    moved.run(*world);
    CHECK(values_of<Armor>(*world) == Numbers{10});
  }
}

TEST_CASE("worlds that swap places each keep their own plan") {
  World first;
  World second;
  spawn_armored(first, 1);
  spawn_armored(second, 2);
  std::vector<std::size_t> sizes;
  Schedule schedule;
  schedule.add("count", [&](const World& world) { sizes.push_back(world.size()); });
  for (World* world : {&first, &second}) schedule.run(*world);
  std::swap(first, second);
  for (World* world : {&first, &second}) schedule.run(*world);
  CHECK(sizes == std::vector<std::size_t>{1, 2, 2, 1});
}

TEST_CASE("a destroyed world leaves none of its memory with the schedules that ran it") {
  Schedule schedule = make_payday();
  for (int match = 0; match < 5; ++match) {
    CountingHeap heap;
    {
      World world = make_match(heap);
      schedule.run(world);
      CHECK(values_of<Armor>(world) == Numbers{1});
    }
    CHECK(heap.bytes == 0);
  }
}

TEST_CASE("a destroyed schedule gives its memory back to each world") {
  CountingHeap heap;
  World first = make_match(heap);
  World second = make_match(heap);
  std::optional<Schedule> schedule = make_payday();
  for (World* world : {&first, &second}) schedule->run(*world);
  const std::size_t held = first.memory().events;
  schedule.reset();
  for (World* world : {&first, &second}) CHECK(world->memory().events < held);
}

TEST_CASE("another thread may destroy worlds while their schedule runs, and while it is destroyed") {
  CountingHeap finished_heap;
  CountingHeap heap;
  std::optional<Schedule> schedule = make_payday();
  std::vector<World> finished(40);
  for (World& world : finished) {
    world = make_match(finished_heap);
    schedule->run(world);
  }
  std::size_t left = 1;
  std::thread cleaner{[&] {
    finished.clear();
    left = finished_heap.bytes;
  }};
  for (int match = 0; match < 5; ++match) {
    World world = make_match(heap);
    schedule->run(world);
  }
  schedule.reset();
  cleaner.join();
  CHECK(left == 0);
}

TEST_CASE("the slots of destroyed worlds and schedules do not pile up") {
  using tock::detail::TickPlanCache;
  const bool lasting_is_schedule = GENERATE(true, false);
  TickPlanCache lasting;
  // No two partners have the same address, so no slot is simply replaced.
  std::deque<std::optional<TickPlanCache>> partners(1000);
  std::size_t most = 0;
  for (std::size_t index = 0; index < partners.size(); ++index) {
    TickPlanCache& partner = partners[index].emplace();
    const auto& plan = lasting_is_schedule ? lasting.plan_shared_with(partner) : partner.plan_shared_with(lasting);
    REQUIRE(plan.get() == nullptr);
    if (index >= 10) partners[index - 10].reset();
    most = std::max(most, lasting.size());
  }
  CHECK(most <= 20);
}

}  // namespace test

#include "support/job_systems.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <new>

namespace test {
namespace {

class Heap final : public tock::Allocator {
 public:
  void* allocate(std::size_t size, std::size_t alignment) override {
    const std::scoped_lock lock{mutex_};
    if (full) return nullptr;
    bytes += size;
    return blocks_.emplace(::operator new(size, std::align_val_t{alignment}), std::pair{size, alignment}).first->first;
  }

  void deallocate(void* memory, std::size_t size, std::size_t alignment) noexcept override {
    const std::scoped_lock lock{mutex_};
    mismatched = mismatched || blocks_.extract(memory).mapped() != std::pair{size, alignment};
    bytes -= size;
    ::operator delete(memory, std::align_val_t{alignment});
  }

  std::size_t bytes = 0;
  bool full = false;
  bool mismatched = false;

 private:
  std::mutex mutex_;
  std::map<void*, std::pair<std::size_t, std::size_t>> blocks_;
};

/// Uses every kind of memory, in a burst that then dies down.
Schedule make_burst() {
  Schedule schedule;
  const auto hatch = [](Entity self, Armor, tock::Time time, tock::EventWriter<Coins> pay, Commands& commands) {
    for (int i = 0; i < (time.tick == 0 ? 300 : 1); ++i) {
      pay.send_to(commands.spawn(Burn{i}, Stun{}, Name{std::string(30, 'x')}, ChildOf{self}), Coins{i});
    }
  };
  schedule.each("hatch", hatch).grain(4);
  schedule
      .each("earn",
            [](Entity self, tock::Inbox<Coins> paid, tock::Changed<Burn>, Commands& commands) {
              if (paid.begin()->value != 0) commands.despawn(self);
            })
      .before("hatch");
  schedule.add("mourn", [](tock::Removed<Burn> gone, Commands& commands) {
    commands.spawn(Coins{static_cast<int>(gone.size())});
  });
  return schedule;
}

}  // namespace

TEST_CASE("a world takes its memory from the host's allocator, counts it, and gives it all back") {
  Heap heap;
  {
    World world{{.allocator = &heap}};
    spawn_armored(world, 40);
    Executor threads = eager(Executor{4});
    make_burst().run(world, threads);
    const tock::MemoryUse use = world.memory();
    CHECK(use.total() == heap.bytes);
    CHECK(use.components >= 12'000 * (sizeof(Name) + sizeof(Entity)));
    CHECK(std::min({use.entities, use.side_storage, use.events, use.commands}) >= 12'000 * sizeof(Entity));
  }
  CHECK(heap.bytes == 0);
  CHECK_FALSE(heap.mismatched);
}

TEST_CASE("an allocator that has no memory makes the call throw, and the world stays as it was") {
  Heap heap;
  World world{{.allocator = &heap}};
  const Entity entity = world.spawn(Armor{}).value();
  const std::uint64_t before = world.checksum().value();
  heap.full = true;
  CHECK_THROWS_AS(world.insert(entity, Burn{}, Stun{}), std::bad_alloc);
  CHECK(world.checksum().value() == before);
  heap.full = false;
  CHECK(world.insert(entity, Burn{}, Stun{}).has_value());
}

TEST_CASE("shrinking frees memory, and changes nothing else") {
  const auto play = [](bool shrinks) {
    return same_on_any_threads([shrinks](Executor& threads) {
      World world;
      spawn_armored(world, 40);
      Schedule schedule = make_burst();
      schedule.exclusive("shrink", [shrinks](World& own) {
        if (shrinks && own.tick() == 1) own.shrink().value();
      });
      std::size_t peak = 0;
      for (int tick = 0; tick < 6; ++tick) {
        schedule.run(world, threads);
        peak = std::max(peak, world.memory().total());
        if (shrinks) world.shrink().value();
      }
      CHECK((world.memory().total() < peak / 2) == shrinks);
      return std::pair{world.checksum().value(), in_iteration_order(world)};
    });
  };
  CHECK(play(true) == play(false));
}

}  // namespace test

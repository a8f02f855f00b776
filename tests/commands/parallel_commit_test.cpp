#include "support/common.hpp"
#include "support/job_systems.hpp"

#include "apply/applier.hpp"

#include <memory>
#include <new>
#include <stdexcept>

namespace test {
namespace {

struct Cargo {
  int value = 0;
};
TOCK_COMPONENT(Cargo, value);

/// Calls a function when its last copy is destroyed.
struct LastWords {
  std::shared_ptr<void> call;
};

/// Poses as four threads, and runs the jobs backwards. It can throw after the first.
class BackwardJobs final : public tock::JobSystem {
 public:
  [[nodiscard]] std::size_t thread_count() const noexcept override { return 4; }
  void run(std::size_t count, const Job& job) override {
    ++loops;
    while (count != 0) {
      job(--count, 0);
      if (throws) throw std::runtime_error{"no more jobs"};
    }
  }

  int loops = 0;
  bool throws = false;
};

class RefusingAllocator final : public tock::Allocator {
 public:
  static constexpr std::size_t unlimited = ~std::size_t{0};

  void* allocate(std::size_t bytes, std::size_t alignment) override {
    if (grants_left == 0) throw std::bad_alloc{};
    --grants_left;
    return ::operator new(bytes, std::align_val_t{alignment});
  }
  void deallocate(void* memory, std::size_t /*bytes*/, std::size_t alignment) noexcept override {
    ::operator delete(memory, std::align_val_t{alignment});
  }

  std::size_t grants_left = unlimited;
};

/// A world whose applies may use threads at any size, and whose tables have grown to hold all of it.
struct Depot {
  explicit Depot(tock::Allocator* allocator = nullptr) : world{{.allocator = allocator}} {
    ids = world
              .spawn_many(600,
                          [](std::size_t index) {
                            const int number = static_cast<int>(index);
                            return std::tuple{Armor{number}, Coins{2 * number}, Cargo{3 * number}};
                          })
              .value();
    for (const Entity entity : ids) world.insert(entity, Burn{}).value();
    for (const Entity entity : ids) world.remove<Burn>(entity).value();
    tock::detail::Applier::of(world).parallel_commit.limits = {.least_entities = 0, .least_moves = 8, .pause = 0};
  }

  /// Moves scattered entities, many of them several times.
  void record_moves(Commands& commands) const {
    for (std::size_t step = 0; step < 1000; ++step) {
      commands.insert(ids[step * 7 % ids.size()], Burn{static_cast<int>(step)});
      commands.remove<Burn>(ids[step * 13 % ids.size()]);
    }
  }

  World world;
  Entities ids;
};

struct OnBackwardJobs {
  std::unique_ptr<BackwardJobs> owned = std::make_unique<BackwardJobs>();
  BackwardJobs& jobs = *owned;
  Executor executor{std::move(owned)};
};

/// Applies the moves, a command that sets off `hook` and the moves again, and returns the strict hash.
template <class Function>
std::uint64_t hash_after_moves(Executor& executor, Function hook) {
  Depot depot;
  depot.world.on<Marker>(Hook::add, hook).value();
  CommandBuffer buffer{depot.world};
  depot.record_moves(buffer);
  buffer.insert(depot.ids[5], Marker{});
  depot.record_moves(buffer);
  try {
    buffer.apply(depot.world, executor);
  } catch (const std::runtime_error&) {
    depot.world.spawn(Name{"thrown"}).value();
  }
  depot.world.check_invariants().value();
  return depot.world.strict_hash().value();
}

}  // namespace

TEST_CASE("an apply that moves values on several threads gives the rows of one thread") {
  const auto hash_on = [](Executor& executor) { return hash_after_moves(executor, [] {}); };
  Executor one{1};
  OnBackwardJobs backwards;
  CHECK(hash_on(backwards.executor) == hash_on(one));
  CHECK(backwards.jobs.loops >= 2);
  same_on_any_threads(hash_on);
}

TEST_CASE("a hook sees the values of all earlier commands, and they stay if it throws") {
  const auto look_then_throw = [](int& sum) {
    return [&sum](const World& world) {
      for (const Entity entity : Depot{}.ids) {
        if (const Burn* const burn = world.find<Burn>(entity))
          sum += burn->value * world.find<Cargo>(entity)->value % 97;
      }
      throw std::runtime_error{"from the hook"};
    };
  };
  Executor one{1};
  OnBackwardJobs backwards;
  int expected = 0;
  int seen = 0;
  CHECK(hash_after_moves(backwards.executor, look_then_throw(seen)) ==
        hash_after_moves(one, look_then_throw(expected)));
  CHECK(seen == expected);
  CHECK(seen != 0);
  CHECK(backwards.jobs.loops >= 1);
}

TEST_CASE("the destructor of a dropped command's value finds all earlier commands done") {
  const bool is_skipped = GENERATE(true, false);
  RefusingAllocator allocator;
  Depot depot{&allocator};
  OnBackwardJobs backwards;
  CommandBuffer buffer{depot.world};
  const auto spawn_one = [&] { buffer.spawn(Armor{}, Coins{}, Cargo{}, Burn{}); };
  spawn_one();
  buffer.insert(depot.ids[0], Burn{});
  buffer.apply(depot.world);

  int seen = 0;
  LastWords words{{nullptr, [&](void* /*nothing*/) { seen = depot.world.find<Cargo>(depot.ids[9])->value; }}};
  buffer.insert(depot.ids[9], Burn{});
  if (is_skipped) {
    buffer.only_if({tock::alive(Entity{})}, [&] { buffer.insert(depot.ids[1], std::move(words)); });
    CHECK(buffer.apply(depot.world, backwards.executor).skipped() == 1);
  } else {
    // The queue has room for one move, and then fails to grow.
    spawn_one();
    buffer.insert(depot.ids[1], std::move(words));
    allocator.grants_left = 1;
    CHECK_THROWS_AS(buffer.apply(depot.world, backwards.executor), std::bad_alloc);
    allocator.grants_left = RefusingAllocator::unlimited;
  }
  CHECK(seen == 27);
  depot.world.check_invariants().value();
}

TEST_CASE("change detection and removals from the dead do not keep an apply off the threads") {
  const auto changed_on = [](Executor& executor) {
    Depot depot;
    Entities changed;
    Schedule schedule;
    schedule.add("watch", [&](tock::Query<const Burn, tock::Changed<Burn>> burns) {
      burns.each([&](Entity entity) { changed.push_back(entity); });
    });
    schedule.run(depot.world);
    CommandBuffer buffer{depot.world};
    for (std::size_t step = 0; step < 500; ++step) {
      buffer.insert(depot.ids[step * 7 % 400], Burn{});
      buffer.remove<Burn>(Entity{});
    }
    buffer.apply(depot.world, executor);
    schedule.run(depot.world);
    return changed;
  };
  Executor one{1};
  OnBackwardJobs backwards;
  const Entities changed = changed_on(backwards.executor);
  CHECK(changed.size() == 400);
  CHECK(changed == changed_on(one));
  CHECK(backwards.jobs.loops >= 1);
}

TEST_CASE("no value is lost when the job system throws in the middle of an apply") {
  Depot depot;
  OnBackwardJobs backwards;
  backwards.jobs.throws = true;
  CommandBuffer buffer{depot.world};
  depot.record_moves(buffer);
  CHECK_THROWS_AS(buffer.apply(depot.world, backwards.executor), std::runtime_error);
  depot.world.check_invariants().value();
  for (std::size_t index = 0; index < depot.ids.size(); ++index) {
    const int number = static_cast<int>(index);
    REQUIRE(depot.world.find<Armor>(depot.ids[index])->value == number);
    REQUIRE(depot.world.find<Coins>(depot.ids[index])->value == 2 * number);
    REQUIRE(depot.world.find<Cargo>(depot.ids[index])->value == 3 * number);
  }
}

}  // namespace test

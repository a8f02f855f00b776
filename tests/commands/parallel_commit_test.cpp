#include "support/common.hpp"
#include "support/job_systems.hpp"

#include "apply/applier.hpp"

#include <memory>
#include <stdexcept>

namespace test {
namespace {

struct Cargo {
  int value = 0;
};
TOCK_COMPONENT(Cargo, value);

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

/// A world whose applies may use threads at any size, and whose tables have grown to hold all of it.
struct Depot {
  explicit Depot(std::size_t count = 600) {
    ids = world
              .spawn_many(count,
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

// Memory, allocations and compile time.
#include "contender.hpp"
#include "results.hpp"
#include "tock_components.hpp"

#include <malloc.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <fstream>
#include <new>

namespace bench {
namespace {

std::atomic<bool> counts_allocations{false};
std::atomic<u64> allocations{0};

double resident_bytes() {
  malloc_trim(0);
  double size = 0;
  double pages = 0;
  check(static_cast<bool>(std::ifstream{"/proc/self/statm"} >> size >> pages), "the resident size");
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

void bytes_for_each(const char* name, void (*build)(tock::World&, u32)) {
  constexpr u32 count = 1'000'000;
  const double before = resident_bytes();
  tock::World world;
  build(world, count);
  check(world.size() == count, name);
  results().push_back(Result::plain(name, "bytes", (resident_bytes() - before) / count, 56));
}

struct Died {};

/// Families that are born and die, with transforms, a hook, an event and a toggled component.
struct Churn {
  static constexpr u32 emitters = 256;

  /// With bursts, all that is born in a tick comes from one lane, and from another in the next.
  explicit Churn(bool bursts) {
    tock::use_transforms(world).value();
    for (u32 i = 0; i < emitters; ++i) world.spawn(Emitter{i}).value();
    world.on<Health>(tock::Hook::despawn, [](tock::Commands& commands) { commands.send(Died{}); }).value();
    const auto bear = [bursts](Emitter emitter, tock::Time time, tock::Commands& commands) {
      const u64 families =
          bursts ? (mix(time.tick) % emitters == emitter.index ? 32 : 0) : (emitter.index + time.tick) % 8 / 7;
      for (u32 i = 0; i < families; ++i) commands.spawn(tock::ChildOf{commands.spawn(Health{8}, tock::Transform{})});
    };
    schedule.each("bear", bear).grain(2);
    schedule.each("age", [](tock::Entity self, Health& health, tock::Commands& commands) {
      if (health.value == 6) commands.insert(self, Burning{});
      if (health.value == 3) commands.remove<Burning>(self);
      if (--health.value == 0) commands.despawn(self);
    });
    schedule.add("mourn", [](tock::EventReader<Died> deaths, tock::Local<u64> total) { *total += deaths.size(); });
  }

  void play_to(u64 tick) {
    while (world.tick() < tick) check(schedule.run(world, threads).rejected().empty(), "no rejections");
  }

  tock::World world;
  tock::Schedule schedule;
  tock::Executor threads{2};
};

void memory_after_churn(const char* name, bool bursts) {
  Churn churn{bursts};
  churn.play_to(1000);
  const auto early = static_cast<double>(churn.world.memory().total());
  churn.play_to(100'000);
  Result& result = results().emplace_back(
      Result::of(name, "1,000 ticks", {static_cast<double>(churn.world.memory().total())}, {early}, 1.2));
  result.unit = "bytes";
}

void steady_allocations() {
  Churn churn{false};
  churn.threads.set_inline_seconds(0);
  churn.play_to(1000);
  counts_allocations = true;
  churn.play_to(2000);
  counts_allocations = false;
  results().push_back(Result::plain("allocations_in_1000_ticks", "", static_cast<double>(allocations.exchange(0)), 0));
}

#if TOCK_BENCH_ENTT
void compile(const char* source) {
  std::vector<std::string> words{
      TOCK_BENCH_COMPILER, "-std=c++20", "-O0", "-c", "-o", "/dev/null", std::string{TOCK_BENCH_PROGRAMS} + source};
  std::ifstream includes{TOCK_BENCH_INCLUDES};
  for (std::string directory; std::getline(includes, directory);) words.push_back("-I" + directory);
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  pid_t compiler = 0;
  int status = 1;
  if (posix_spawn(&compiler, arguments[0], nullptr, nullptr, arguments.data(), environ) == 0)
    waitpid(compiler, &status, 0);
  check(status == 0, "compiled");
}

void compile_time() {
  Samples own;
  Samples other;
  const auto time = [](const char* source) {
    Stopwatch timed{0};
    timed([source] { compile(source); });
    return timed.nanoseconds() / 1e6;
  };
  for (int turn = 0; turn < 3; ++turn) {
    own.push_back(time("/with_tock.cpp"));
    other.push_back(time("/with_entt.cpp"));
  }
  results().emplace_back(Result::of("compile", "EnTT", own, other, 0.4)).unit = "ms";
}
#endif

void* counted(void* memory) {
  if (counts_allocations.load(std::memory_order_relaxed)) ++allocations;
  return memory != nullptr ? memory : throw std::bad_alloc{};
}

}  // namespace

void register_footprint_benchmarks() {
  add_benchmark("bytes_per_entity", [] {
    bytes_for_each("bytes_per_entity", [](tock::World& world, u32 count) {
      for (u32 i = 0; i < count; ++i) world.spawn(position_of(i), velocity_of(i), health_of(i)).value();
    });
  });
  add_benchmark("bytes_per_node", [] {
    bytes_for_each("bytes_per_node", [](tock::World& world, u32 count) {
      for (u32 tree = 0; tree < count / tree_size; ++tree) make_tree(world, tree);
    });
  });
  add_benchmark("memory_after_churn", [] { memory_after_churn("memory_after_churn", false); });
  add_benchmark("memory_after_bursts", [] { memory_after_churn("memory_after_bursts", true); });
  add_benchmark("allocations", &steady_allocations);
#if TOCK_BENCH_ENTT
  add_benchmark("compile", &compile_time);
#endif
}

}  // namespace bench

// The other forms call these. They are kept out of line, or GCC takes their `free` for a mismatch.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
[[gnu::noinline]] void* operator new(std::size_t size) { return bench::counted(std::malloc(size)); }
[[gnu::noinline]] void* operator new(std::size_t size, std::align_val_t alignment) {
  return bench::counted(memalign(static_cast<std::size_t>(alignment), size));
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { std::free(memory); }
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

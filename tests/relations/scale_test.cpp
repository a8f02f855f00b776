// Anything quadratic here would run for hours, and anything recursive would overflow the stack.
#include "support/common.hpp"

#include <pthread.h>

#include <functional>

namespace test {
namespace {

constexpr std::size_t million = 1'000'000;
constexpr tock::Transform one_step{{1, 0, 0}};

void on_small_stack(std::function<void()> work) {
  pthread_attr_t attributes;
  REQUIRE(pthread_attr_init(&attributes) == 0);
  REQUIRE(pthread_attr_setstacksize(&attributes, std::size_t{1} << 20U) == 0);
  const auto start = [](void* function) -> void* {
    return (*static_cast<std::function<void()>*>(function))(), nullptr;
  };
  pthread_t thread{};
  // No assertion here while the thread runs its own: Catch2 is not thread-safe.
  if (pthread_create(&thread, &attributes, start, &work) != 0) FAIL("the thread did not start");
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

/// Builds a tree of a million, moves it under a new root, checks where its last entity is, and despawns it.
void exercise(float depth, const std::function<void(Entities&, Commands&)>& build) {
  on_small_stack([&] {
    World world;
    tock::use_transforms(world).value();
    std::size_t despawned = 0;
    world.on<tock::Transform>(Hook::despawn, [&] { ++despawned; }).value();
    CommandBuffer buffer{world};
    Entities nodes;
    build(nodes, buffer);
    const Entity root = buffer.spawn(one_step);
    buffer.insert(nodes.front(), ChildOf{root});
    buffer.insert(root, ChildOf{nodes.back()});
    CHECK(codes_of(buffer.apply(world)) == Codes{ErrorCode::cycle});
    CHECK(world.find<tock::GlobalTransform>(nodes.back())->translation().x == depth + 1);

    buffer.despawn(root);
    buffer.apply(world);
    CHECK(despawned == million + 1);
    CHECK(world.size() == 0);
  });
}

void spawn_loose(Entities& nodes, Commands& commands) {
  while (nodes.size() < million) nodes.push_back(commands.spawn(one_step));
}

}  // namespace

TEST_CASE("a chain a million deep, spawned from the top") {
  exercise(million, [](Entities& nodes, Commands& commands) {
    nodes.push_back(commands.spawn(one_step));
    while (nodes.size() < million) nodes.push_back(commands.spawn(one_step, ChildOf{nodes.back()}));
  });
}

TEST_CASE("a chain a million deep, joined from the bottom", "[large]") {
  exercise(million, [](Entities& nodes, Commands& commands) {
    spawn_loose(nodes, commands);
    for (std::size_t i = million - 1; i > 0; --i) commands.insert(nodes[i], ChildOf{nodes[i - 1]});
  });
}

TEST_CASE("a chain a million deep, joined from pairs", "[large]") {
  exercise(million, [](Entities& nodes, Commands& commands) {
    spawn_loose(nodes, commands);
    for (std::size_t i = 1; i < million; i += 2) commands.insert(nodes[i], ChildOf{nodes[i - 1]});
    for (std::size_t i = 2; i < million; i += 2) commands.insert(nodes[i], ChildOf{nodes[i - 1]});
  });
}

TEST_CASE("a chain a million deep, joined from halves", "[large]") {
  exercise(million, [](Entities& nodes, Commands& commands) {
    spawn_loose(nodes, commands);
    for (std::size_t length = 1; length < million; length *= 2) {
      for (std::size_t i = length; i < million; i += 2 * length) commands.insert(nodes[i], ChildOf{nodes[i - 1]});
    }
  });
}

TEST_CASE("a parent with a million children, which all move to another in scattered order", "[large]") {
  exercise(2, [](Entities& nodes, Commands& commands) {
    const Entity first_parent = commands.spawn();
    nodes.push_back(commands.spawn(one_step));
    while (nodes.size() < million) nodes.push_back(commands.spawn(one_step, ChildOf{first_parent}));
    for (std::size_t i = 1; i < million; ++i) commands.insert(nodes[i * 7919 % million], ChildOf{nodes.front()});
    commands.despawn(first_parent);
  });
}

}  // namespace test

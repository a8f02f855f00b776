#include "support/common.hpp"

#include <array>
#include <cstring>
#include <optional>
#include <set>

namespace game {
struct Padded {
  std::uint8_t small;
  std::uint64_t large;
};
}  // namespace game
TOCK_NAMED_COMPONENT(game::Padded, "Padded", small, large);

namespace test {
namespace {

enum class Mood : std::uint8_t { calm, angry };

struct Rich {
  Mood mood = Mood::calm;
  float pair[2]{};  // NOLINT(modernize-avoid-c-arrays)
  std::array<Armor, 2> plates{};
  std::vector<std::string> words{};
  std::optional<Entity> friend_of{};
};
TOCK_COMPONENT(Rich, mood, pair, plates, words, friend_of);

struct Body {
  void* handle;
};
TOCK_OPAQUE_COMPONENT(Body);

struct Plain {
  int value;
};

template <class... Components>
std::uint64_t checksum_with(Components... components) {
  World world;
  world.spawn(components...).value();
  return world.checksum().value();
}

TEST_CASE("the checksum is the same on an executor's threads") {
  World world;
  const Entity parent = world.spawn(Stun{1}, Name{"parent"}).value();
  world
      .spawn_many(20'000,
                  [&](std::size_t index) { return std::tuple{Armor{static_cast<int>(index)}, ChildOf{parent}}; })
      .value();
  Executor threads{3};
  CHECK(tock::parallel_checksum(world, threads).value() == world.checksum().value());
  struct Nameless {};
  world.spawn(Nameless{}).value();
  CHECK(code_of(tock::parallel_checksum(world, threads)) == ErrorCode::undescribed_component);
}

}  // namespace

TEST_CASE("the checksum is the documented sum of hashes") {
  using namespace std::string_view_literals;
  World world{{.seed = 9}};
  const Entity parent = world.spawn(Name{"ab"}).value();
  const Entity child = world.spawn(ChildOf{parent}, Armor{258}).value();
  using tock::stable_hash;
  const std::uint64_t expected =
      stable_hash("\0\0\0\0\0\0\0\0\x09\0\0\0\0\0\0\0"sv) +
      stable_hash("\1\0\0\0\0\0\0\0\2\0\0\0\0\0\0\0ab"sv, stable_hash("Name")) +
      stable_hash("\1\0\0\1\0\0\0\0\2\1\0\0\1\0\0\0\0\0\0\0"sv, stable_hash("ChildOf", stable_hash("Armor"))) +
      stable_hash(std::array{child, Entity{}}, stable_hash("Children"));
  CHECK(world.checksum().value() == expected);
  CHECK(stable_hash("") == 0x2d06800538d394c2);  // XXH3's published value.
}

TEST_CASE("the checksum sees every kind of field") {
  const std::set<std::uint64_t> sums{checksum_with(),
                                     checksum_with(Marker{}),
                                     checksum_with(Armor{0}),
                                     checksum_with(Burn{0}),
                                     checksum_with(Rich{}),
                                     checksum_with(Rich{.mood = Mood::angry}),
                                     checksum_with(Rich{.pair = {0, 1}}),
                                     checksum_with(Rich{.plates = {Armor{0}, Armor{1}}}),
                                     checksum_with(Rich{.words = {"a", "b"}}),
                                     checksum_with(Rich{.words = {"ab", ""}}),
                                     checksum_with(Rich{.friend_of = Entity{}})};
  CHECK(sums.size() == 11);
}

TEST_CASE("the checksum sees the tick, the seed and the order of children") {
  World world;
  const Entity parent = world.spawn().value();
  const Entity first = world.spawn(ChildOf{parent}).value();
  world.spawn(ChildOf{parent}).value();
  std::set<std::uint64_t> sums{world.checksum().value()};
  world.remove<ChildOf>(first).value();
  world.insert(first, ChildOf{parent}).value();
  sums.insert(world.checksum().value());
  Schedule{}.run(world);
  sums.insert(world.checksum().value());
  CHECK(sums.size() == 3);
  CHECK(World{{.seed = 1}}.checksum().value() != World{{.seed = 2}}.checksum().value());
}

TEST_CASE("the checksum leaves out padding, row order and opaque values") {
  World world;
  const Entity first = world.spawn(game::Padded{1, 2}, Body{nullptr}).value();
  for (int i = 0; i < 300; ++i) world.spawn(game::Padded{3, 4}, Body{nullptr}).value();
  const std::uint64_t before = world.checksum().value();

  std::memset(reinterpret_cast<std::byte*>(&*world.edit<game::Padded>(first)) + 1, 0xab, 3);
  world.remove<Body>(first).value();
  CHECK(world.checksum().value() != before);
  world.insert(first, Body{&world}).value();
  CHECK(in_iteration_order(world).back() == first);
  CHECK(world.checksum().value() == before);
}

TEST_CASE("a run-time component hashes like the typed one") {
  World world;
  tock::Bundle bundle;
  bundle.add(world.define({"Padded", {{"small", tock::Kind::u8}, {"large", tock::Kind::u64}}}).value()).value();
  world.spawn(std::move(bundle)).value();
  CHECK(world.checksum().value() == checksum_with(game::Padded{}));
}

TEST_CASE("a component without a field list is an error that names it") {
  World world;
  const Entity entity = world.spawn(Plain{1}).value();
  CHECK(code_of(world.checksum()) == ErrorCode::undescribed_component);
  CHECK(contains(world.checksum().error().message(), "Plain"));
  world.despawn(entity).value();
  CHECK(world.checksum());
}

}  // namespace test

#include "support/job_systems.hpp"

#include <map>

namespace test {
namespace {

/// The same names and fields in either storage.
template <bool Sparse>
struct Kinds {
  struct Text {
    std::string text;
    static constexpr bool sparse = Sparse;
  };
  struct Flag {
    static constexpr bool sparse = Sparse;
  };
  struct Serves {
    Entity target;
    static constexpr bool sparse = Sparse;
    static constexpr tock::Relation relation{.mirror = "ServedBy"};
  };
};
TOCK_NAMED_COMPONENT(Kinds<false>::Text, "Text", text);
TOCK_NAMED_COMPONENT(Kinds<true>::Text, "Text", text);
TOCK_NAMED_COMPONENT(Kinds<false>::Flag, "Flag");
TOCK_NAMED_COMPONENT(Kinds<true>::Flag, "Flag");
TOCK_NAMED_COMPONENT(Kinds<false>::Serves, "Serves", target);
TOCK_NAMED_COMPONENT(Kinds<true>::Serves, "Serves", target);

/// Notes the checksum, rejections and query results after each round of random commands, and any hook calls.
template <bool Sparse>
Lines play(std::uint64_t seed) {
  using Text = typename Kinds<Sparse>::Text;
  using Flag = typename Kinds<Sparse>::Flag;
  using Serves = typename Kinds<Sparse>::Serves;
  World world;
  Lines lines;
  world.require<Burn, Flag>().value();
  world.require<Text, Coins>().value();
  if (seed % 2 == 0) trace<Text, Flag, Serves, Armor, Coins>(world, lines);
  Random random{seed};
  Entities known = spawn_armored(world, 20);
  CommandBuffer buffer{world};
  for (int round = 0; round < 30; ++round) {
    const std::uint64_t kind = random.below(9);
    for (std::uint64_t left = 1 + random.below(40); left != 0; --left) {
      const Entity entity = known[random.below(known.size())];
      const Entity other = known[random.below(known.size())];
      const Text text{std::string(random.below(40), 'x')};
      switch (random.chance(0.8F) ? kind : random.below(9)) {
        case 0: known.push_back(buffer.spawn(text, Armor{})); break;
        case 1: known.push_back(buffer.spawn(Burn{}, ChildOf{other})); break;
        case 2: buffer.insert(entity, text); break;
        case 3: buffer.insert_if_absent(entity, text, Burn{}); break;
        case 4: buffer.insert(entity, Serves{other}, Flag{}); break;
        case 5: buffer.remove<Text, Armor>(entity); break;
        case 6: buffer.remove<Flag, Serves>(entity); break;
        case 7: buffer.remove<Coins>(entity); break;
        default:
          if (left % 4 == 0) buffer.despawn(entity);
      }
    }
    for (const tock::Error& error : buffer.apply(world).rejected()) lines.emplace_back(to_string(error.code));
    std::map<Entity, std::size_t> found;
    world.each([&](Entity entity, const Text& text, tock::Without<Flag>) { found[entity] += 1 + text.text.size(); });
    world.each([&](Entity entity, Flag, const Text* text, Coins) { found[entity] += text != nullptr ? 100 : 1000; });
    for (const auto& [entity, number] : found) lines.push_back(to_string(entity) + ' ' + std::to_string(number));
    lines.push_back(std::to_string(world.checksum().value()));
  }
  return lines;
}

}  // namespace

TEST_CASE("sparse storage gives the values, hooks, rejections and checksums that tables do") {
  const auto seed = GENERATE(range<std::uint64_t>(0, 20));
  CHECK(play<true>(seed) == play<false>(seed));
}

TEST_CASE("a sparse component moves no row, and leads the queries that need it") {
  const Numbers order = same_on_any_threads([](Executor& threads) {
    World world;
    const Entities all = spawn_armored(world, 8);
    for (const std::size_t index : {5U, 2U, 7U, 0U, 3U}) world.insert(all[index], Stun{}).value();
    world.remove<Stun>(all[2]).value();
    CHECK(in_iteration_order(world) == all);
    world.insert(all[0], tock::Disabled{}).value();
    Schedule schedule;
    schedule.each("note", [](Armor armor, Stun&, Commands& commands) { commands.spawn(Burn{armor.value}); }).grain(1);
    schedule.run(world, threads);
    return values_of<Burn>(world);
  });
  CHECK(order == Numbers{5, 3, 7});
}

TEST_CASE("a component defined at run time can be sparse") {
  World world;
  const tock::ComponentType& type = world.define({.name = "Mood", .sparse = true}).value();
  const Entities all = spawn_armored(world, 2);
  tock::Bundle bundle;
  bundle.add(type).value();
  world.insert(all[0], std::move(bundle)).value();
  CHECK((world.has(all[0], type) && !world.has(all[1], type) && in_iteration_order(world) == all));
  CHECK(world.components(all[0]) == std::vector{&tock::type_of<Armor>, &type});
}

}  // namespace test

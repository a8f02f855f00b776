// Apply batches like commands. These tests hold it to what the same commands do one at a time.
#include "support/common.hpp"

#include <algorithm>
#include <map>

namespace test {
namespace {

enum class Mode : std::uint8_t { batched, watched, one_at_a_time };

template <class R>
void check_both_sides_agree(const World& world) {
  std::size_t sources = 0;
  std::size_t listed = 0;
  world.each([&](const R&) { ++sources; });
  world.each([&](Entity target, const tock::Mirror<R>& mirror) {
    REQUIRE(static_cast<std::size_t>(std::distance(mirror.begin(), mirror.end())) == mirror.size());
    for (const Entity source : mirror) listed += tock::target<R>(world, source) == target ? 1U : 0U;
  });
  REQUIRE(sources == listed);
}

/// Plays long runs of like commands on a few entities, and describes the world by their numbers.
class BatchedGame {
 public:
  BatchedGame(Mode mode, std::uint64_t seed) : mode_{mode}, random_{seed} {
    world_.require<Burn, Coins>().value();
    if (mode == Mode::watched) trace<Armor, Burn, ChildOf, Likes, Bound>(world_, hooks_);
  }

  Lines play() {
    for (int round = 0; round < 6; ++round) {
      for (int run = 0; run < 25; ++run) {
        const std::size_t kind = random_.below(11);
        for (std::size_t left = 1 + random_.below(run % 8 == 0 ? 400 : 30); left != 0; --left) record(kind);
      }
      apply();
      describe();
    }
    return lines_;
  }

 private:
  Entity pick() {
    return entities_[entities_.size() - 1 - random_.below(std::min<std::size_t>(entities_.size(), 150))];
  }

  void record(std::size_t kind) {
    const Entity a = pick();
    const Entity b = pick();
    const int value = static_cast<int>(entities_.size());
    switch (kind) {
      case 0:
      case 1:
        entities_.push_back(buffer_.spawn(Armor{value}, Name{std::string(20, 'x') + std::to_string(value)}));
        break;
      case 2: entities_.push_back(buffer_.spawn(Armor{value}, ChildOf{a})); break;
      case 3: buffer_.insert(a, Burn{value}, Armor{-value}); break;
      case 4: buffer_.insert(a, ChildOf{b}); break;
      case 5: buffer_.insert(a, Likes{b, value}); break;
      case 6: buffer_.insert(a, Married{b}, Name{"wed"}); break;
      case 7: buffer_.insert(a, Bound{b}); break;
      case 8: buffer_.remove<Burn, Name>(a); break;
      case 9: buffer_.remove<ChildOf, Likes>(a); break;
      default: buffer_.despawn(a);
    }
    if (mode_ == Mode::one_at_a_time) apply();
  }

  void apply() {
    for (const tock::Error& error : buffer_.apply(world_).rejected()) lines_.emplace_back(to_string(error.code));
  }

  void describe() {
    check_both_sides_agree<ChildOf>(world_);
    check_both_sides_agree<Likes>(world_);
    check_both_sides_agree<Married>(world_);
    check_both_sides_agree<Bound>(world_);
    std::map<Entity, std::string> numbers;
    for (std::size_t i = 0; i < entities_.size(); ++i) numbers[entities_[i]] = ' ' + std::to_string(i);
    world_.each([&](Entity entity, const Armor& armor, const Name* name, const Burn* burn) {
      std::string line = numbers[entity] + ' ' + std::to_string(armor.value) + (name != nullptr ? name->text : "") +
                         (burn != nullptr ? std::to_string(burn->value) : "");
      for (const tock::ComponentType* type : world_.components(entity)) line += type->name;
      for (const Entity child : tock::children(world_, entity)) line += numbers[child];
      for (const Entity fan : tock::sources<Likes>(world_, entity)) line += numbers[fan];
      lines_.push_back(line);
    });
  }

  Mode mode_;
  Random random_;
  Lines hooks_;
  Lines lines_;
  World world_;
  CommandBuffer buffer_{world_};
  Entities entities_{Entity{}};
};

TEST_CASE("in a batch of spawns, none can hang under itself or a later one") {
  World world;
  const Entity root = world.spawn(ChildOf{world.spawn().value()}).value();
  CommandBuffer buffer{world};
  const std::uint64_t step = Entity{buffer.spawn()}.to_bits();
  const std::uint64_t spacing = Entity{buffer.spawn()}.to_bits() - step;
  const std::uint64_t ahead = GENERATE(0U, 1U);
  buffer.spawn_many(6, [&](std::size_t index, Entity id) {
    return ChildOf{index == 3 ? Entity::from_bits(id.to_bits() + ahead * spacing) : root};
  });
  CHECK(codes_of(buffer.apply(world)) == Codes{ErrorCode::dead_target});
  CHECK(tock::children(world, root).size() == 5);
  world.check_invariants().value();
}

TEST_CASE("a hook on a long run of spawns or despawns finds each one's neighbours as they are by then") {
  World world;
  std::vector<std::size_t> sizes;
  const auto note = [&](const Armor& armor, const World& seen) {
    CHECK(seen.size() == static_cast<std::size_t>(armor.value) + 1);
    sizes.push_back(seen.size());
  };
  world.on<Armor>(Hook::add, note).value();
  world.on<Armor>(Hook::despawn, note).value();
  const Entities units = spawn_armored(world, 600);
  CommandBuffer buffer{world};
  for (std::size_t i = units.size(); i != 0; --i) buffer.despawn(units[i - 1]);
  buffer.apply(world);
  CHECK(sizes.size() == 1200);
  world.check_invariants().value();
}

}  // namespace

TEST_CASE("neither batching nor a watching hook changes values, rejections or any order") {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    const Lines expected = BatchedGame{Mode::one_at_a_time, seed}.play();
    CHECK((BatchedGame{Mode::batched, seed}.play() == expected));
    CHECK((BatchedGame{Mode::watched, seed}.play() == expected));
  }
}

TEST_CASE("cycles are found exactly where a plain walk up finds them") {
  World world;
  Entities entities;
  for (int i = 0; i < 40; ++i) entities.push_back(world.spawn().value());
  Random random{5};
  for (int step = 0; step < 5000; ++step) {
    const Entity source = entities[random.below(entities.size())];
    const Entity target = entities[random.below(entities.size())];
    Entity above = target;
    while (above && above != source) above = tock::parent(world, above);
    REQUIRE(world.insert(source, ChildOf{target}).has_value() == !above);
  }
}

}  // namespace test

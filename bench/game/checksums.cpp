// How the cost of a checksum depends on the kinds of fields, on how much has changed, and on the number of types.
#include "../flipped_checksum.hpp"
#include "../results.hpp"
#include "benchmarks.hpp"
#include "components.hpp"

#include <span>
#include <string>
#include <vector>

namespace bench::game {
namespace {

template <int Number>
struct Flat {
  std::int32_t x, y;
};
TOCK_NAMED_COMPONENT(Flat<0>, "Flat0", x, y);
TOCK_NAMED_COMPONENT(Flat<1>, "Flat1", x, y);
TOCK_NAMED_COMPONENT(Flat<2>, "Flat2", x, y);
TOCK_NAMED_COMPONENT(Flat<3>, "Flat3", x, y);
TOCK_NAMED_COMPONENT(Flat<4>, "Flat4", x, y);
TOCK_NAMED_COMPONENT(Flat<5>, "Flat5", x, y);
TOCK_NAMED_COMPONENT(Flat<6>, "Flat6", x, y);
TOCK_NAMED_COMPONENT(Flat<7>, "Flat7", x, y);
TOCK_NAMED_COMPONENT(Flat<8>, "Flat8", x, y);

template <int Number>
void flip(Flat<Number>& flat) {
  flat.x ^= 1;
}
void flip(Name& name) { name.text[0] ^= 1; }
void flip(Post& post) { post.place = post.place ? std::nullopt : std::optional{Point{1, 2}}; }
void flip(Stunned& stunned) { stunned.ticks ^= 1; }

/// Spawns entities that all have these components.
template <class... Components>
FlippedChecksum populate(tock::World& world, u32 count, const Components&... components) {
  for (u32 i = 0; i < count; ++i) world.spawn(components...).value();
  return {world, [&world] { world.each([](Components&... each) { (flip(each), ...); }).value(); }};
}

template <class Ninth>
void add_field_benchmark(const std::string& name, Ninth ninth) {
  add_benchmark(name, [name, ninth] {
    static constexpr u32 count = 20'000;
    const auto populate_with = [](tock::World& world, const auto& last) {
      return populate(world, count, Flat<0>{}, Flat<1>{}, Flat<2>{}, Flat<3>{}, Flat<4>{}, Flat<5>{}, Flat<6>{},
                      Flat<7>{}, last);
    };
    tock::World own_world;
    tock::World flat_world;
    FlippedChecksum own = populate_with(own_world, ninth);
    FlippedChecksum flat = populate_with(flat_world, Flat<8>{});
    results().push_back(rounds_by_turns(
        name, count, [&](Stopwatch& timed) { own.round(timed); }, "a flat one",
        [&](Stopwatch& timed) { flat.round(timed); }, 3));
  });
}

/// A world whose tick writes every component of some neighbouring entities, and of the next ones in the next tick.
class MovingWindow {
 public:
  MovingWindow(u32 count, u32 changed) {
    for (u32 i = 0; i < count; ++i) entities_.push_back(world.spawn(Flat<0>{}, Flat<1>{}, Flat<2>{}).value());
    schedule_.add("change", [this, changed](tock::Time time, tock::Lookup<Flat<0>> first, tock::Lookup<Flat<1>> second,
                                            tock::Lookup<Flat<2>> third) {
      const auto begin = static_cast<std::size_t>(time.tick * changed % entities_.size());
      for (const tock::Entity entity : std::span{entities_}.subspan(begin, changed)) {
        ++first.edit(entity)->x;
        ++second.edit(entity)->x;
        ++third.edit(entity)->x;
      }
    });
  }

  void tick() { schedule_.run(world); }

  void round(Stopwatch& timed) {
    tick();
    timed([this] { last_checksum = world.checksum().value(); });
  }

  tock::World world;
  u64 last_checksum = 0;

 private:
  std::vector<tock::Entity> entities_;
  tock::Schedule schedule_;
};

void few_changed(const std::string& name) {
  constexpr u32 count = 1'000'000;
  MovingWindow few{count, count / 100};
  MovingWindow all{count, count};
  results().push_back(rounds_by_turns(
      name, count, [&](Stopwatch& timed) { few.round(timed); }, "all changed",
      [&](Stopwatch& timed) { all.round(timed); }, 0.05));
  // This world is hashed only once, so it has no cached sum that could be stale.
  MovingWindow fresh{count, count / 100};
  while (fresh.world.tick() < few.world.tick()) fresh.tick();
  check(fresh.world.checksum().value() == few.last_checksum, "checksum");
}

/// Each entity has one sparse component, so that only the number of types differs between two of these.
class SparseWorld {
 public:
  static constexpr u32 count = 100'000;

  explicit SparseWorld(u32 types) {
    for (u32 type = 0; type < types; ++type) {
      const tock::ComponentSpec spec{.name = "Status" + std::to_string(type), .fields = {{"ticks"}}, .sparse = true};
      types_.push_back(&world.define(spec).value());
    }
    for (u32 i = 0; i < count; ++i) {
      entities_.push_back(world.spawn(Flat<0>{}).value());
      tock::Bundle status;
      status.add(type_of(i)).value();
      world.insert(entities_.back(), std::move(status)).value();
    }
  }

  void flip_all() {
    world.each([](Flat<0>& flat) { flip(flat); }).value();
    for (u32 i = 0; i < count; ++i) *static_cast<std::int32_t*>(world.edit(entities_[i], type_of(i)).value()) ^= 1;
  }

  [[nodiscard]] double bytes_for_each_entity() const { return double(world.memory().total()) / count; }

  tock::World world;

 private:
  [[nodiscard]] const tock::ComponentType& type_of(u32 entity) const { return *types_[entity % types_.size()]; }

  std::vector<const tock::ComponentType*> types_;
  std::vector<tock::Entity> entities_;
};

void sparse_types(const std::string& name) {
  SparseWorld many{100};
  SparseWorld few{10};
  FlippedChecksum of_many{many.world, [&] { many.flip_all(); }};
  FlippedChecksum of_few{few.world, [&] { few.flip_all(); }};
  results().push_back(rounds_by_turns(
      name + "/checksum", SparseWorld::count, [&](Stopwatch& timed) { of_many.round(timed); }, "10 types",
      [&](Stopwatch& timed) { of_few.round(timed); }, std::nullopt));
  Result memory = Result::of(name + "/memory", "10 types", {many.bytes_for_each_entity()},
                             {few.bytes_for_each_entity()}, std::nullopt);
  memory.unit = "bytes";
  results().push_back(memory);
}

}  // namespace

void register_checksum_benchmarks() {
  add_field_benchmark("game/checksum_string", Name{"orc"});
  add_field_benchmark("game/checksum_optional", Post{});
  add_field_benchmark("game/checksum_sparse", Stunned{});
  add_benchmark("game/checksum_few_changed", [] { few_changed("game/checksum_few_changed"); });
  add_benchmark("game/sparse_types", [] { sparse_types("game/sparse_types"); });
}

}  // namespace bench::game

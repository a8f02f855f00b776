#pragma once

#include "common.hpp"

#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>
#include <string>

namespace test {

/// A directory that goes with the test.
class Folder {
 public:
  Folder() : path_{std::filesystem::temp_directory_path() / ("tock-test-" + std::to_string(std::random_device{}()))} {
    if (!std::filesystem::create_directory(path_)) throw std::runtime_error{path_.string() + " exists already"};
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  std::string operator/(const std::string& name) const { return (path_ / name).string(); }

 private:
  std::filesystem::path path_;
};

inline std::string read_file(const std::string& path) {
  std::ifstream in{path, std::ios::binary};
  return {std::istreambuf_iterator<char>{in}, {}};
}

inline void write_file(const std::string& path, const std::string& bytes) {
  std::ofstream{path, std::ios::binary} << bytes;
}

/// The checksum and the strict hash.
using Hashes = std::pair<std::uint64_t, std::uint64_t>;
inline Hashes hashes_of(const World& world) { return {world.checksum().value(), world.strict_hash().value()}; }
inline Hashes hashes_of(const tock::Playback& playback) { return {playback.checksum(), playback.strict_hash()}; }

struct Order {
  int strength = 0;
};
TOCK_COMPONENT(Order, strength);

struct Tally {
  std::int64_t sum = 0;
};
TOCK_COMPONENT(Tally, sum);

/// A small game with every kind of state: relations, sparse storage, strings, hooks, events that wait, locals and
/// change cursors.
struct Game {
  explicit Game(std::uint64_t seed = 3) : world{{.seed = seed}} {
    world.declare<Name, Marker, Coins, Likes, ChildOf, Stun>().value();
    world.insert_resource(Tally{}).value();
    world
        .on<Name>(Hook::despawn, [](const Name& name,
                                    Commands& commands) { commands.spawn(Burn{static_cast<int>(name.text.size())}); })
        .value();
    schedule
        .add("start",
             [](Commands& commands) {
               commands.spawn_many(12, [](std::size_t index) { return Armor{static_cast<int>(index)}; });
             })
        .at_startup();
    schedule.add("obey", [](tock::EventReader<Order> orders, Commands& commands) {
      for (const Order& order : orders) commands.spawn(Armor{order.strength}, Name{std::string(20, 'o')});
    });
    schedule.each("churn", &churn).grain(4);
    schedule.each("burn", [](Entity self, Burn& burn, Commands& commands) {
      if (--burn.value % 4 == 0) commands.despawn(self);
    });
    schedule.add("tally", &tally).run_if(tock::every(3));
    schedule.declare(world).value();
  }

  void tick(int count = 1) {
    for (int i = 0; i < count; ++i) {
      if (world.tick() % 4 == 1) tock::input(world, Order{static_cast<int>(world.tick())}).value();
      REQUIRE(schedule.run(world, *executor).ran());
    }
  }

  World world;
  Schedule schedule;
  Executor this_thread{nullptr};
  Executor* executor = &this_thread;

 private:
  static void churn(Entity self, tock::Mut<Armor> armor, tock::Structure world, Random& random,
                    tock::EventWriter<Coins> paid, Commands& commands) {
    switch (random.below(world.size() < 40 ? 7 : 10)) {
      case 0: commands.spawn(Armor{armor->value + 1}, ChildOf{self}, Name{"a child with a long name"}); break;
      case 1: commands.spawn(Armor{}, Likes{self, armor->value}); break;
      case 2: commands.insert(self, Stun{armor->value}); break;
      case 3: commands.remove<Stun, Likes>(self); break;
      case 4: ++armor.edit().value; break;
      case 5: paid.send(Coins{armor->value}); break;
      case 6: commands.insert(tock::parent(world, self), Marker{}); break;
      default: commands.despawn(self);
    }
  }

  static void tally(tock::Query<const Armor, tock::Changed<Armor>> changed, tock::Removed<Stun> woken,
                    tock::EventReader<Coins> paid, tock::Local<int> runs, tock::Resource<Tally> total) {
    total->sum = total->sum % 100'000 * 3 + ++*runs + static_cast<std::int64_t>(woken.size());
    changed.each([&](const Armor& armor) { total->sum += armor.value + 1; });
    for (const Coins& coins : paid) total->sum += coins.value;
  }
};

/// Plays and records a game, and returns its hashes at the start and after each tick.
inline std::vector<Hashes> record(Game& game, const std::string& path, int ticks,
                                  const tock::RecordOptions& options = {}) {
  tock::Recording recording = tock::Recording::to_file(game.world, path, options).value();
  std::vector<Hashes> hashes{hashes_of(game.world)};
  for (int i = 0; i < ticks; ++i) {
    game.tick();
    hashes.push_back(hashes_of(game.world));
  }
  recording.finish().value();
  return hashes;
}

inline tock::Comparison verified(Game& game, const std::string& path) {
  return tock::verify_log(game.world, path, [&](World& world) { game.schedule.run(world, *game.executor); }).value();
}

}  // namespace test

#pragma once

#include "support/game.hpp"

#include <array>
#include <optional>

// A world with the kinds of value, part and entry that `Game` lacks. It wrote the fixtures named `specimen`.
namespace test::specimen {

struct Sample {
  bool flag = false;
  std::int8_t tiny = 0;
  std::uint16_t small = 0;
  std::uint64_t huge = 0;
  double real = 0;
  std::array<float, 2> pair{};
  std::vector<std::string> words;
  std::optional<Entity> maybe;

  friend bool operator==(const Sample&, const Sample&) = default;
};
TOCK_COMPONENT(Sample, flag, tiny, small, huge, real, pair, words, maybe);

inline Sample sample(Entity entity) {
  return {true, -3, 65'000, ~std::uint64_t{0}, 0.1, {1.5F, -2}, {"", "tw\xc3\xb6"}, entity};
}

struct Socket {
  int handle = 0;
};
TOCK_OPAQUE_COMPONENT(Socket);

struct Ticket {
  using mutate_token = tock::Nobody;
};
TOCK_COMPONENT(Ticket);

/// Counts the tickets that were ever issued.
class TicketOffice final : public tock::Keeper {
 public:
  TicketOffice() : Keeper{{.kind = "office"}} {}

  Verdict check_write(const Write& /*write*/) override { return {}; }
  void link(const Write& /*write*/) noexcept override { issued_ += '|'; }
  void unlink(std::span<const tock::Cell> /*cells*/) noexcept override {}
  void forget(std::span<const tock::Cell> /*doomed*/) noexcept override {}
  void clear() noexcept override { issued_.clear(); }
  [[nodiscard]] std::string save() const override { return issued_; }
  bool load(std::string_view saved) override { return issued_ = saved, true; }

 private:
  std::string issued_;
};

struct Refit {
  static constexpr std::string_view name = "refit";
  static tock::Result<void> apply(World& world, Entity subject) {
    world.edit<Armor>(subject)->value = 9;
    return world.set_time_step(0.25F);
  }
};

inline void set_up(World& world) {
  world.declare<Sample, Socket, Armor, Coins, ChildOf>().value();
  tock::add_keeper(world, tock::type_of<Ticket>, std::make_unique<TicketOffice>()).value();
}

/// One tick, all of whose changes come from outside.
inline void play(World& world) {
  tock::OutsideBuffer outside = tock::OutsideBuffer::open(world, 1).value();
  const Entity root = outside.spawn(Armor{1}, Socket{5}, Ticket{});
  outside.despawn(outside.spawn(Ticket{}));
  outside.spawn(sample(root), ChildOf{root});
  tock::place_first<ChildOf>(outside, outside.spawn(ChildOf{root}));
  outside.run(root, Refit{});
  outside.insert_resource(Coins{2});
  outside.remove_resource<Coins>();
  outside.submit().value();
  Schedule{}.run(world);
}

}  // namespace test::specimen

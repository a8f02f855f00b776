#pragma once

#include <tock/tock.hpp>

#include <cstdint>
#include <string>
#include <string_view>

/// A headless space battle that holds its population near a given number. It uses only Tock's public interface.
namespace battle {

/// Gives an empty world the battle's rules and hooks. The fleets arrive with the first tick.
void set_up(tock::World& world, std::uint32_t population);

[[nodiscard]] tock::Schedule make_schedule();

/// Stands in for a player, before a tick.
void give_orders(tock::World& world);

// Between processes, a player's orders for one tick are bytes.

/// Stands in for one of several players. Most ticks have none.
[[nodiscard]] std::string choose_orders(std::uint64_t seed, tock::PlayerId player, std::uint64_t tick);
[[nodiscard]] bool are_orders(std::string_view bytes) noexcept;
/// Gives them as inputs, before a tick. Bytes that are no orders are passed over.
void obey(tock::World& world, std::string_view orders);

/// Lifts one fleet a little, to show what a desync looks like.
void cheat(tock::World& world);

}  // namespace battle

#pragma once

#include <tock/tock.hpp>

#include <cstdint>

/// A headless space battle that holds its population near a given number. It uses only Tock's public interface.
namespace battle {

/// Gives an empty world the battle's rules and hooks. The fleets arrive with the first tick.
void set_up(tock::World& world, std::uint32_t population);

[[nodiscard]] tock::Schedule make_schedule();

/// Stands in for a player, before a tick.
void give_orders(tock::World& world);

}  // namespace battle

#pragma once

#include <tock/tock.hpp>

#include <cstddef>

/// A headless space battle that holds its population near a given number. It uses only Tock's public interface.
namespace battle {

/// Fills an empty world with fleets, and adds the battle's hooks to it.
void populate(tock::World& world, std::size_t population, tock::Executor& executor);

[[nodiscard]] tock::Schedule make_schedule(std::size_t population);

}  // namespace battle

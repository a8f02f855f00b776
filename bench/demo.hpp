#pragma once

#include <tock/tock.hpp>

#include "battle/battle.hpp"
#include "inputs.hpp"

namespace bench {

/// The demo's battle, once it has settled.
struct Battle {
  Battle(u32 population, tock::Executor executor) : threads{std::move(executor)} {
    battle::set_up(world, population);
    play(100);
  }

  void play(int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
      battle::give_orders(world);
      schedule.run(world, threads);
    }
  }

  tock::World world;
  tock::Schedule schedule = battle::make_schedule();
  tock::Executor threads;
};

}  // namespace bench

#pragma once

#include "../results.hpp"
#include "scenario.hpp"

#include <memory>
#include <string>
#include <vector>

namespace bench::mixed {

struct Entrant {
  std::string name;
  std::unique_ptr<Scenario> scenario;
  Samples samples{};  ///< Nanoseconds per item, one for each turn.
};

enum class Clock {
  thread,  ///< The calling thread's processor time, which leaves out the time that other programs take.
  wall,    ///< For work on several threads.
};

/// Times the entrants by turns. Throws if their states differ after any turn.
void take_turns(const std::string& workload, std::vector<Entrant>& entrants, Clock clock);

}  // namespace bench::mixed

#pragma once

#include <tock/core/detail/value_list.hpp>
#include <tock/core/detail/world_view.hpp>

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace tock::detail {

/// What a world remembers for one system. How far it has read is with each queue of events.
struct SystemState {
  Stamp last_run = 0;             ///< Zero if it has never run.
  bool started = false;           ///< Whether it has run as a start-up system.
  std::vector<ValueList> locals;  ///< Each holds one value, and no two have the same type.
};

using SystemStates = std::map<std::string, SystemState, std::less<>>;

}  // namespace tock::detail

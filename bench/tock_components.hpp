#pragma once

#include <tock/tock.hpp>

#include "inputs.hpp"

namespace bench {

TOCK_COMPONENT(Position, x, y, z);
TOCK_COMPONENT(Velocity, x, y, z);
TOCK_COMPONENT(Health, value);
TOCK_COMPONENT(Burning, value);
TOCK_COMPONENT(Id, value);
TOCK_COMPONENT(Emitter, index);

}  // namespace bench

// A whole world, and the lanes that its queries are cut into.
#pragma once

#include "../src/query/lane_cut.hpp"
#include "../src/query/row_selection.hpp"
#include "../src/state/engine.hpp"
#include "../src/state/system_state.hpp"
#include "../src/storage/allocators.hpp"

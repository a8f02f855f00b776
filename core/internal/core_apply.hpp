// The pipeline that applies commands, and what a source of commands or a listener needs.
#pragma once

#include "../src/changes/listener.hpp"
#include "../src/entities/streams.hpp"
#include "../src/mutation/batch.hpp"
#include "../src/mutation/erased_command.hpp"
#include "../src/mutation/look_ahead.hpp"
#include "../src/mutation/move_queue.hpp"
#include "../src/mutation/payloads.hpp"
#include "../src/mutation/pipeline.hpp"

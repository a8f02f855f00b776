#pragma once

// All of Tock. The manual in docs/ has a page for each part.

// IWYU pragma: begin_exports
#include <tock/commands/after_apply.hpp>
#include <tock/commands/command_buffer.hpp>
#include <tock/commands/commands.hpp>
#include <tock/commands/executor.hpp>
#include <tock/commands/parallel_each.hpp>
#include <tock/commands/rejection_handler.hpp>
#include <tock/commands/schedule.hpp>
#include <tock/core/hash.hpp>
#include <tock/core/query.hpp>
#include <tock/core/version.hpp>
#include <tock/core/world.hpp>
#include <tock/relations/clone.hpp>
#include <tock/relations/edges.hpp>
#include <tock/relations/hierarchy.hpp>
#include <tock/relations/index.hpp>
#include <tock/relations/operations.hpp>
#include <tock/relations/propagate.hpp>
#include <tock/relations/relation.hpp>
#include <tock/relations/transform.hpp>
#include <tock/relations/traversal.hpp>
#include <tock/relations/tree.hpp>
// IWYU pragma: end_exports

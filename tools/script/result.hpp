#pragma once

#include "script.hpp"

#include <ostream>

namespace tock::script {

/// The result as `docs/program.md` describes it.
[[nodiscard]] Json result_of(const Script& script);

/// The same for people: the hierarchy as a tree, then rejections, traced hooks and broken transforms.
void print_tree(const Script& script, std::ostream& out);

}  // namespace tock::script

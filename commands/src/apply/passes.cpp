#include "passes.hpp"

#include <algorithm>

namespace tock::detail {

void Passes::add(Engine& engine, std::string_view name, Pass pass, const ComponentType* writes) {
  SystemOutline& outline = engine.outlines["pass " + std::string{name}];
  outline = {.position = SystemOutline::after_all, .writes_anything = writes == nullptr};
  if (writes != nullptr) outline.accesses.push_back({writes, Reach::own_row, true});
  const auto found = std::ranges::find(passes_, name, &NamedPass::name);
  if (found != passes_.end()) {
    found->run = pass;
  } else {
    passes_.push_back({std::string{name}, pass});
  }
}

std::vector<Error> Passes::run(Pipeline& pipeline, Executor& executor) const {
  const PhaseScope scope{pipeline, Phase::systems};
  std::vector<Error> warnings;
  for (const NamedPass& pass : passes_) {
    for (Error& warning : pass.run(*pipeline.owner, executor)) warnings.push_back(std::move(warning));
  }
  return warnings;
}

}  // namespace tock::detail

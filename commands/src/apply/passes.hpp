#pragma once

#include <tock/commands/after_apply.hpp>

#include "core_engine.hpp"

#include <string>
#include <vector>

namespace tock::detail {

/// What `after_apply` has added to a world.
class Passes {
 public:
  [[nodiscard]] bool empty() const noexcept { return passes_.empty(); }
  void add(Engine& engine, std::string_view name, Pass pass, const ComponentType* writes);
  /// Runs them in order, and returns their warnings.
  [[nodiscard]] std::vector<Error> run(Pipeline& pipeline, Executor& executor) const;

 private:
  struct NamedPass {
    std::string name;
    Pass run;
  };

  std::vector<NamedPass> passes_;
};

}  // namespace tock::detail

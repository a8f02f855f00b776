#pragma once

#include <tock/commands/commands.hpp>

namespace tock::detail {

/// `Commands` as its owner sees it.
class Recorder final : public Commands {
 public:
  Recorder(Arena& arena, IdSource& ids) noexcept : Commands{arena, ids} {}
  [[nodiscard]] Tape& tape() noexcept { return tape_; }
};

}  // namespace tock::detail

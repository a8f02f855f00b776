#pragma once

#include "core_apply.hpp"

namespace tock::detail {

/// Writes a tick's inputs down before the game's code can crash on them.
class InputJournal {
 public:
  /// These commands from outside the game are about to be applied.
  virtual void before_inputs(const Batch& commands) noexcept = 0;
  /// All inputs have been applied, and the systems are about to run.
  virtual void before_systems() noexcept = 0;

 protected:
  ~InputJournal() = default;
};

}  // namespace tock::detail

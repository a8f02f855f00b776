#pragma once

#include <tock/commands/detail/tape.hpp>
#include <tock/core/structure.hpp>

#include <cstddef>

namespace tock::detail {

/// Follows the conditional groups in a list of runs. A group is its conditions, an opening, its commands and a closing.
class GroupReader {
 public:
  /// Whether a run is part of a group's frame, and no command.
  static bool is_marker(const Run& run) noexcept { return run.shape->verb >= Verb::open_group; }

  void read_marker(Run& run, Structure world) noexcept;
  [[nodiscard]] bool skipping() const noexcept { return failed_depth_ != 0; }

 private:
  bool conditions_hold_ = true;
  std::size_t failed_depth_ = 0;  ///< How many groups are open, from the one that failed inwards.
};

}  // namespace tock::detail

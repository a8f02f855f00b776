#pragma once

#include <chrono>
#include <string_view>

namespace tock::program {

/// One line on standard error that is rewritten as work goes on, and wiped at the end. Silent unless that is a
/// terminal.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// Shows the text, unless the line changed a moment ago.
  void show(std::string_view text);
  /// Prints a line that stays, on a terminal or not.
  void tell(std::string_view text) const;

 private:
  bool on_terminal_;
  std::chrono::steady_clock::time_point next_update_;
};

}  // namespace tock::program

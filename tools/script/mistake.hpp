#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace tock::script {

/// Something wrong in a script. Whoever knows the line adds it.
class Mistake : public std::runtime_error {
 public:
  explicit Mistake(const std::string& cause, std::uint32_t line = 0) : std::runtime_error{cause}, line_{line} {}

  [[nodiscard]] std::uint32_t line() const noexcept { return line_; }

 private:
  std::uint32_t line_;
};

/// Runs `action`, and blames this line for a mistake that has none yet.
template <class Action>
auto at_line(std::uint32_t line, const Action& action) {
  try {
    return action();
  } catch (const Mistake& mistake) {
    throw Mistake{mistake.what(), mistake.line() != 0 ? mistake.line() : line};
  }
}

}  // namespace tock::script

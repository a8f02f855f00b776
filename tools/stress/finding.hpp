#pragma once

#include <tock/core/result.hpp>

#include <stdexcept>
#include <string>
#include <utility>

namespace tock::stress {

/// A fault of the engine that the harness has seen.
class Finding : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline void expect(bool holds, const char* otherwise) {
  if (!holds) throw Finding{otherwise};
}

/// Runs `action`, and says in front of any failure where that was.
template <class Action>
void within(const std::string& context, const Action& action) {
  try {
    action();
  } catch (const std::exception& error) {
    throw Finding{context + ": " + error.what()};
  }
}

}  // namespace tock::stress

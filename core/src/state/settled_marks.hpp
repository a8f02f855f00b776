#pragma once

#include "engine.hpp"

namespace tock::detail {

/// Settles a world's marks, and keeps its versions and cached sums to one thread until it is destroyed. That is needed
/// since checksums and snapshots are const calls, which several threads may make at once.
class SettledMarks {
 public:
  enum class Need : std::uint8_t {
    required,  ///< It waits for another holder. The world must be between ticks.
    optional,  ///< It does nothing if there is another holder, or while systems hold write access.
  };

  SettledMarks(const Engine& engine, Need need) noexcept;
  SettledMarks(const SettledMarks&) = delete;
  SettledMarks& operator=(const SettledMarks&) = delete;
  ~SettledMarks();

  explicit operator bool() const noexcept { return engine_ != nullptr; }

 private:
  const Engine* engine_ = nullptr;
};

}  // namespace tock::detail

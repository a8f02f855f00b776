#pragma once

#include "json.hpp"

#include <cstddef>
#include <cstdint>
#include <istream>
#include <optional>
#include <string>

namespace tock::script {

struct Line {
  std::uint32_t number = 0;
  Json object;
};

/// Reads JSON Lines, one object at a time, passing over blank lines.
class LineReader {
 public:
  static constexpr std::size_t max_line_bytes = std::size_t{16} << 20U;
  static constexpr int max_depth = 16;

  explicit LineReader(std::istream& input) noexcept : input_{&input} {}

  /// Empty at the end. Throws a `Mistake`.
  [[nodiscard]] std::optional<Line> next();

 private:
  [[nodiscard]] bool read_text();

  std::istream* input_;
  std::uint32_t number_ = 0;
  std::string text_;
};

}  // namespace tock::script

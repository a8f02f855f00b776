#pragma once

#include <tock/commands/playback.hpp>
#include "json_text.hpp"

#include <map>
#include <string>
#include <vector>

namespace tock::view {

/// The timeline: for every tick, all its commands by kind and by system, its rejections, and the entity count.
class Tally {
 public:
  void add_row(const Playback& log);
  [[nodiscard]] std::size_t rows() const noexcept { return rows_; }

  /// The members `ticks`, `entities`, `kinds`, `systems` and `rejections` of a JSON object.
  [[nodiscard]] std::string json() const;

 private:
  /// Counts by name and row. A list may end before the last row.
  using Series = std::map<std::string, std::vector<std::uint32_t>, std::less<>>;

  void count(Series& series, std::string_view name) const;
  [[nodiscard]] static std::string json_of(const Series& series);

  std::size_t rows_ = 0;
  JsonList ticks_;
  JsonList entities_;
  Series kinds_;
  Series systems_;
  Series rejections_;
};

}  // namespace tock::view

// The desync folder finds where two runs part, and names the cause. It may use recording, playback and all below them.
#pragma once

#include <tock/commands/verify.hpp>

#include "format/log_reader.hpp"

namespace tock::detail {

/// One run at the tick where two part.
struct RunAt {
  [[nodiscard]] static RunAt of(const LogReader& log) noexcept {
    return {log.head(), log.entries(), log.contents(), log.last_contents()};
  }

  FrameHead head;
  std::string_view entries;
  const Contents* state;  ///< Null in a log of inputs.
  const Contents* types;
  bool follows_restore = false;  ///< Then the direct calls before the tick may be in an earlier frame.
};

/// Of all that differs between two states whose predecessors agreed, what is most likely the cause of the rest.
[[nodiscard]] Difference explain(const RunAt& expected, const RunAt& actual);

/// The same for a world's own image and entries.
[[nodiscard]] Result<Difference> explain(const RunAt& expected, const Image& image, std::string_view entries);

}  // namespace tock::detail

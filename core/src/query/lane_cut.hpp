#pragma once

#include "match.hpp"

#include <cstddef>
#include <vector>

namespace tock::detail {

inline constexpr std::size_t max_lanes = 128;

/// A match cut into lanes: equal, contiguous runs of its rows. The thread count plays no part.
class LaneCut {
 public:
  /// Looks at every listed table. It has to be done again only when `TableSet::order_version` changes.
  void find_tables(const Match& match);
  void cut(const Match& match, std::size_t grain);
  /// One lane of one row, for a whole system.
  void cut_whole(const Match& match);

  [[nodiscard]] std::size_t size() const noexcept { return starts_.empty() ? 0 : starts_.size() - 1; }

  template <class Visit>
  void for_each_chunk(const Match& match, std::size_t lane, const Visit& visit) const {
    if (match.leader() != nullptr) return match.for_each_led(starts_[lane], starts_[lane + 1], visit);
    for (std::size_t chunk = starts_[lane]; chunk < starts_[lane + 1]; ++chunk) visit(chunks_[chunk]);
  }

 private:
  std::vector<const Table*> tables_;
  std::vector<Chunk> chunks_;
  std::vector<std::size_t> starts_;  ///< Each lane's first chunk, or its first row of a leader. Then the end.
};

}  // namespace tock::detail

#pragma once

#include <tock/commands/lockstep.hpp>

#include <map>

namespace tock::detail {

/// Holds our checksums of confirmed ticks against other peers', whichever comes first.
class ChecksumLedger {
 public:
  /// Ticks ascend. A null checksum is one that was not taken.
  void confirm(std::uint64_t tick, std::optional<std::uint64_t> checksum);
  void compare(PlayerId peer, TickChecksum theirs, std::uint64_t confirmed);

  [[nodiscard]] std::vector<TickChecksum> take_new();
  [[nodiscard]] const std::optional<Desync>& desync() const noexcept { return desync_; }

 private:
  std::map<std::uint64_t, std::uint64_t> ours_;
  std::map<std::pair<std::uint64_t, PlayerId>, std::uint64_t> early_;  ///< Theirs, by tick and peer.
  std::uint64_t taken_up_to_ = 0;
  std::optional<Desync> desync_;
};

}  // namespace tock::detail

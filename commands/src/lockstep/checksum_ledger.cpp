#include "checksum_ledger.hpp"

namespace tock::detail {

void ChecksumLedger::confirm(std::uint64_t tick, std::optional<std::uint64_t> checksum) {
  if (checksum) ours_.emplace(tick, *checksum);
  while (!ours_.empty() && tick - ours_.begin()->first > Lockstep::max_lead) ours_.erase(ours_.begin());
  for (; !early_.empty() && early_.begin()->first.first <= tick; early_.erase(early_.begin())) {
    const auto& [key, theirs] = *early_.begin();
    compare(key.second, {key.first, theirs}, tick);
  }
}

void ChecksumLedger::compare(PlayerId peer, TickChecksum theirs, std::uint64_t confirmed) {
  if (theirs.tick > confirmed) {
    early_.try_emplace({theirs.tick, peer}, theirs.checksum);
    return;
  }
  const auto ours = ours_.find(theirs.tick);
  if (ours == ours_.end() || ours->second == theirs.checksum) return;
  if (!desync_ || theirs.tick < desync_->tick) desync_ = {theirs.tick, peer, ours->second, theirs.checksum};
}

std::vector<TickChecksum> ChecksumLedger::take_new() {
  std::vector<TickChecksum> fresh;
  for (auto each = ours_.upper_bound(taken_up_to_); each != ours_.end(); ++each)
    fresh.push_back({each->first, each->second});
  if (!fresh.empty()) taken_up_to_ = fresh.back().tick;
  return fresh;
}

}  // namespace tock::detail

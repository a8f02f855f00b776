#include "tick_plan_cache.hpp"

#include <atomic>
#include <mutex>
#include <utility>

namespace tock::detail {

struct TickPlanCache::Slot {
  /// The plan is freed under the lock, so that a world's destructor cannot return while a schedule's destructor is
  /// still using the world's allocator.
  void close() noexcept {
    const std::scoped_lock lock{mutex};
    plan.reset();
    is_closed = true;
  }

  std::unique_ptr<TickPlan> plan;
  std::mutex mutex;
  std::atomic<bool> is_closed{false};
};

TickPlanCache::~TickPlanCache() {
  for (const auto& [partner, slot] : slots_) slot->close();
}

std::unique_ptr<TickPlan>& TickPlanCache::plan_shared_with(TickPlanCache& partner) {
  // A closed slot belongs to an earlier partner that had the same address.
  const auto found = slots_.find(&partner);
  if (found != slots_.end() && !found->second->is_closed) return found->second->plan;

  const auto slot = std::make_shared<Slot>();
  // The partner is first. If memory then runs out, no plan can get into a slot that only one side would close.
  partner.add(*this, slot);
  add(partner, slot);
  return slot->plan;
}

void TickPlanCache::add(const TickPlanCache& partner, std::shared_ptr<Slot> slot) {
  // Sweeping each time the size has doubled takes constant time for each slot.
  if (slots_.size() >= sweep_at_) {
    std::erase_if(slots_, [](const auto& entry) { return entry.second->is_closed.load(); });
    sweep_at_ = 2 * slots_.size();
  }
  slots_.insert_or_assign(&partner, std::move(slot));
}

}  // namespace tock::detail

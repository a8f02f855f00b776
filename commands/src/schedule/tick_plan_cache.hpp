#pragma once

#include "tick_plan.hpp"

#include <cstddef>
#include <memory>
#include <unordered_map>

namespace tock::detail {

/// Keeps the plan of each pair of a schedule and a world, until either of the two is destroyed.
///
/// A plan points into its schedule and holds memory from its world's allocator, so it must outlive neither. Each
/// schedule and each world has a cache, and a pair shares one slot. The first cache to be destroyed frees the plan.
/// That may happen on any thread, while the other cache is in use or is being destroyed too.
class TickPlanCache {
 public:
  TickPlanCache() = default;
  TickPlanCache(const TickPlanCache&) = delete;
  TickPlanCache& operator=(const TickPlanCache&) = delete;
  ~TickPlanCache();

  /// The place of the plan that this cache shares with `partner`. It holds null until the caller fills it.
  [[nodiscard]] std::unique_ptr<TickPlan>& plan_shared_with(TickPlanCache& partner);

  /// The number of slots, including those of destroyed partners that have not been swept out yet.
  [[nodiscard]] std::size_t size() const noexcept { return slots_.size(); }

 private:
  struct Slot;

  void add(const TickPlanCache& partner, std::shared_ptr<Slot> slot);

  std::unordered_map<const TickPlanCache*, std::shared_ptr<Slot>> slots_;  ///< By partner.
  std::size_t sweep_at_ = 0;                                               ///< The size at which `add` next sweeps.
};

}  // namespace tock::detail

#include "hook_queue.hpp"

#include "core_support.hpp"
#include "group.hpp"
#include "run_loop.hpp"

#include <algorithm>

namespace tock::detail {

namespace {

RunList only_local_runs(RunList runs) noexcept {
  RunList kept;
  RunList dropped;
  while (!runs.empty()) {
    Run& run = runs.pop();
    run.next = nullptr;
    (run.shape->local || GroupReader::is_marker(run) ? kept : dropped).append({&run, &run});
  }
  return kept;
}

}  // namespace

HookQueue::HookQueue(Pipeline& pipeline, Reports& reports, BlockPool& pool, const WorldOptions& options) noexcept
    : pipeline_{&pipeline},
      reports_{&reports},
      fixed_budget_{options.hook_budget},
      budget_per_entity_{options.hook_budget_per_entity},
      most_living_{budget_per_entity_ != 0 ? (unlimited - fixed_budget_) / budget_per_entity_ : unlimited},
      arenas_{Arena{pool}, Arena{pool}},
      surplus_arena_{pool},
      ids_{pipeline} {}

std::size_t HookQueue::budget_for(std::size_t living) const noexcept {
  return living > most_living_ ? unlimited : fixed_budget_ + budget_per_entity_ * living;
}

Recorder& HookQueue::emptied_surplus() noexcept {
  static_cast<void>(surplus_.tape().take());
  surplus_arena_.recycle();
  return surplus_;
}

void HookQueue::drain(std::size_t living) {
  const ScopeExit reset{[this] { abandon(); }};
  const Override from_hook{pipeline_->origin.from_hook, true};
  const Override where{pipeline_->origin.where, pipeline_->origin.where};
  // A cascade has more entities before it and a spawn has more after it. Either may need commands in proportion.
  budget_ = budget_for(std::max(living, pipeline_->directory.size()));
  while (queue_.tape().size() != 0) {
    Arena& arena = arenas_[recording_arena_];
    const ScopeExit rewind{[&arena] { arena.rewind(); }};
    RunList generation = queue_.tape().take();
    if (applies_only_local) [[unlikely]]
      generation = only_local_runs(std::move(generation));
    recording_arena_ = 1 - recording_arena_;
    queue_.tape().use(arenas_[recording_arena_]);
    if (!apply_hook_runs(*pipeline_, *reports_, std::move(generation), budget_)) return;
  }
}

void HookQueue::abandon() noexcept {
  if (queue_.tape().holds_memory()) [[unlikely]] {
    static_cast<void>(queue_.tape().take());
    arenas_[recording_arena_].rewind();
  }
  if (surplus_.tape().holds_memory()) [[unlikely]]
    static_cast<void>(emptied_surplus());
  budget_ = unlimited;
  pipeline_->hooks_recorded = false;
}

void HookQueue::shrink() noexcept {
  TOCK_ASSERT(queue_.tape().size() == 0);
  for (Arena& arena : arenas_) arena.recycle();
}

}  // namespace tock::detail

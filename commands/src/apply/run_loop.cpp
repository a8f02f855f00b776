#include "run_loop.hpp"

#include "buffers/runs.hpp"
#include "group.hpp"
#include "mutation/look_ahead.hpp"

#include <algorithm>

namespace tock::detail {
namespace {

/// A source for `Pipeline::apply` that reports each rejection and goes on.
struct ReportingSource {
  static void start_run(const Run& /*run*/) noexcept {}
  static void before_step(const Batch& /*batch*/) noexcept {}

  [[nodiscard]] bool rejected(Rejection rejection) const {
    reports.reject_command(std::move(*rejection));
    return true;
  }

  Reports& reports;
};

/// The same, and it keeps a `LookAhead` one or two windows in front of the command at hand, across runs.
class LookingSource : public ReportingSource {
 public:
  LookingSource(const Pipeline& pipeline, Reports& to) noexcept : ReportingSource{to}, look_ahead_{pipeline} {}

  [[nodiscard]] bool is_worthwhile() const noexcept { return look_ahead_.is_worthwhile(); }

  void start_run(const Run& run) noexcept {
    current_ = &run;
    end_of_current_ += run.count;
  }

  void before_step(const Batch& batch) noexcept {
    const std::uint64_t position = end_of_current_ - batch.size();
    if (looked_at_ <= position + LookAhead::window) look_further(position, batch.size());
  }

 private:
  void look_further(std::uint64_t position, std::uint32_t left_in_run) noexcept {
    if (looked_at_ <= position) {
      const bool follows_long_block = position - looked_at_ > std::uint64_t{2} * LookAhead::window;
      enter(current_, current_->count - left_in_run);
      looked_at_ = position;
      // The moves of a long block overlap their own cache misses, and the next block is likely to be long too.
      if (follows_long_block) return;
    }
    while (next_ != nullptr && looked_at_ <= position + LookAhead::window) look_at_window();
  }

  void look_at_window() noexcept {
    look_ahead_.next_window();
    for (std::uint32_t room = LookAhead::window; room != 0 && next_ != nullptr;) {
      const Shape& shape = *next_->shape;
      std::uint32_t count = next_->count - next_index_;
      if (shape.verb != Verb::spawn && shape.verb < Verb::operation) {
        count = std::min(count, room);
        const bool moves_rows = look_ahead_.moves_rows(shape);
        const std::byte* payload = payloads_of(*next_) + std::size_t{next_index_} * shape.size;
        for (std::uint32_t i = 0; i < count; ++i, payload += shape.size)
          look_ahead_.add(*reinterpret_cast<const Entity*>(payload), moves_rows);
      }
      room -= std::min(count, room);
      looked_at_ += count;
      next_index_ += count;
      if (next_index_ == next_->count) enter(next_->next, 0);
    }
  }

  void enter(const Run* run, std::uint32_t index) noexcept {
    next_ = run;
    next_index_ = index;
  }

  LookAhead look_ahead_;
  // Positions count the commands and markers from the start of the list.
  const Run* current_ = nullptr;
  std::uint64_t end_of_current_ = 0;
  const Run* next_ = nullptr;  ///< Where looking goes on.
  std::uint32_t next_index_ = 0;
  std::uint64_t looked_at_ = 0;
};

void report_overflow(Reports& reports, const Batch& dropped) {
  const std::span<const Part> parts = dropped.shape().parts;
  reports.reject_command(
      {.code = ErrorCode::hook_overflow,
       .entity = dropped.entity(),
       .component = parts.empty() ? "" : std::string{parts.front().type->name},
       .detail = "hooks kept recording commands past their budget; this one and the rest were dropped"});
}

/// Only the commands of hooks have a budget.
template <HookTiming Timing, class Source>
bool apply_in_order(Pipeline& pipeline, RunList& runs, Source& source, [[maybe_unused]] std::size_t* budget) {
  for (GroupReader groups; !runs.empty();) {
    Run& run = runs.pop();
    source.start_run(run);
    if (GroupReader::is_marker(run)) [[unlikely]] {
      groups.read_marker(run, Internals::make<Structure>(pipeline));
      continue;
    }
    Batch past_budget = batch_of(run);
    std::uint32_t count = run.count;
    if constexpr (Timing == HookTiming::later) {
      count = static_cast<std::uint32_t>(std::min<std::size_t>(*budget, count));
      *budget -= count;
    }
    pipeline.origin.where = {run.file, run.line};
    if (Batch batch = past_budget.split(count); groups.skipping()) {
      source.reports.count_skipped(count);
    } else {
      source.reports.count(run.shape->verb, count);
      pipeline.apply(batch, Timing, source);
    }
    if (!past_budget.empty()) [[unlikely]] {
      report_overflow(source.reports, past_budget);
      return false;
    }
  }
  return true;
}

}  // namespace

void apply_runs(Pipeline& pipeline, Reports& reports, RunList runs) {
  if (LookingSource looking{pipeline, reports}; looking.is_worthwhile()) {
    apply_in_order<HookTiming::after_each_command>(pipeline, runs, looking, nullptr);
  } else {
    ReportingSource source{reports};
    apply_in_order<HookTiming::after_each_command>(pipeline, runs, source, nullptr);
  }
}

bool apply_hook_runs(Pipeline& pipeline, Reports& reports, RunList runs, std::size_t& budget) {
  ReportingSource source{reports};
  return apply_in_order<HookTiming::later>(pipeline, runs, source, &budget);
}

}  // namespace tock::detail
